// The shapes of what the server sends. This file holds only types.

/** @typedef {Record<string, string | number>} Notes */

/**
 * A click, as a scene describes it.
 * @typedef {{play?: string, undo?: boolean, select?: Notes, remember?: Notes}} Order
 */

/**
 * @typedef {object} Picture
 * @property {string} html
 * @property {string} menu
 * @property {Record<string, Order | null>} keys
 * @property {{seconds: number, click: Order} | null} after
 * @property {boolean} log_open
 * @property {number | null} fit_width
 * @property {string[]} colours
 * @property {string[]} actions
 * @property {boolean} private
 */

/** @typedef {{name: string, role: string, kind: "person" | "bot", open: boolean, online: boolean}} Seat */
/** @typedef {{step: number, text?: string, seat?: number, action?: string | null}} Entry */
/** @typedef {{outcome: string, winners: number[], scores: number[] | null}} Result */

/**
 * All that one person sees of a table.
 * @typedef {object} Frame
 * @property {number} version
 * @property {number} serial
 * @property {number} step
 * @property {number} shown
 * @property {number | null} seat
 * @property {number[]} mine
 * @property {number[]} acting
 * @property {Seat[]} seats
 * @property {string | null} invitation
 * @property {string | null} prompt
 * @property {boolean} can_undo
 * @property {number | null} seconds_left
 * @property {{from: number, entries: Entry[]}} log
 * @property {Picture | null} picture
 * @property {Result | null} result
 * @property {string | null} record
 * @property {string | null} rematch
 * @property {boolean} rated
 * @property {string | null} fault
 * @property {boolean} watching
 * @property {string | null} notice
 */

/** @typedef {{type: "done" | "refused", reason?: string, action?: string, url?: string}} Reply */

export {};
