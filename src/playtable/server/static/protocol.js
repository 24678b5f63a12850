// The shapes of what the server sends. This file holds only types.

/** @typedef {Record<string, string | number>} Notes */

/**
 * A click, as a scene describes it.
 * @typedef {{play?: string, warning?: string, undo?: boolean, select?: Notes, remember?: Notes, then?: Record<string, Order>}} Order
 */

/**
 * @typedef {object} Picture
 * @property {string} html
 * @property {string} menu
 * @property {Record<string, Order | null>} keys
 * @property {{seconds: number, click: Order} | null} after
 * @property {boolean} log_open
 * @property {boolean} narrates
 * @property {boolean} is_behind
 * @property {string[]} [emblems] The signs on the seats' tokens, as path data.
 * @property {number | null} fit_width
 * @property {string[]} colours
 * @property {string[]} actions
 * @property {boolean} private
 */

/** @typedef {{name: string, role: string, kind: "person" | "bot", open: boolean, online: boolean}} Seat */
/** @typedef {{step: number, text: string, seat?: number | null, is_action?: boolean}} Entry */

/**
 * A chat message, or with no seat an announcement of the table's own.
 * @typedef {{text: string, seat?: number, name?: string, at?: number}} Remark
 */

/**
 * @typedef {object} Seating
 * @property {number[]} own The seats that this browser holds. A designer's `mine` has the others too.
 * @property {number | null} lost The seat that it held until that was conceded, reopened or given to a bot.
 * @property {boolean} may_claim
 * @property {number | null} host
 * @property {number[]} manageable
 * @property {number[]} awaited
 * @property {number[]} conceded
 * @property {number[]} abandoning
 * @property {{number: number, name: string, is_mine: boolean, may_grant: boolean}[]} claims
 */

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
 * @property {Seating} seating
 * @property {string | null} invitation
 * @property {string | null} prompt
 * @property {boolean} can_undo
 * @property {number | null} seconds_left
 * @property {{from: number, entries: Entry[]}} log
 * @property {number | null} turn_seconds
 * @property {{from: number, entries: Remark[]}} talk
 * @property {Picture | null} picture
 * @property {Result | null} result
 * @property {string | null} record
 * @property {string | null} rematch
 * @property {boolean} rated
 * @property {string | null} fault
 * @property {boolean} watching
 * @property {string | null} notice
 * @property {"success" | "waiting" | "error" | null} notice_kind
 * @property {boolean} blocked Whether play waits for the rules to be mended or put back.
 * @property {number | null} playable The step from which a new table could go on under edited rules.
 * @property {boolean} waiting Whether the server waits for its database.
 * @property {boolean} is_free_play Whether people may do as they like, with no bots and no turns.
 * @property {string | null} bots Why the bots are slow or weak.
 */

/**
 * The answer to a request.
 * @typedef {object} Reply
 * @property {"done" | "refused"} type
 * @property {string} [code]
 * @property {string} [reason]
 * @property {string} [action]
 * @property {string} [sentence]
 * @property {[string, string][]} [moves] Each legal action, and its sentence.
 * @property {string} [url]
 * @property {"invitation" | "private" | "seated" | "refused"} [link]
 * @property {string} [name]
 * @property {[number, string][]} [claimable]
 */

export {};
