// Sets the pages that typesetting.py describes. All that a user wrote arrives as data, never as markup.
#let data = json("pages.json")
#let unit = 0.72pt
#let reach = 2000pt

#set document(title: data.title, keywords: data.keywords, date: none)
#set text(font: "Fira Sans", ligatures: false, overhang: false, hyphenate: false)

#let line-of((words, x, y, size, turn, side, colour, bold, italic, room)) = {
  let body = text(
    size: size * unit, fill: rgb(colour), top-edge: "baseline", bottom-edge: "baseline",
    weight: if bold { 700 } else { 400 }, style: if italic { "italic" } else { "normal" }, words,
  )
  // The width of letters from another font was only estimated.
  let fitted = if room == 0 { body } else {
    context {
      let width = measure(body).width
      if width <= room * unit { body } else { box(scale(x: room * unit / width * 100%, reflow: true, body)) }
    }
  }
  let (edge, before) = (start: (left, 0), middle: (center, 0.5), end: (right, 1)).at(side)
  let set-line = place(dx: -before * reach, block(width: reach, align(edge, fitted)))
  place(dx: x * unit, dy: y * unit, if turn == 0 { set-line } else {
    rotate(turn * 1deg, origin: top + left, block(width: 0pt, height: 0pt, set-line))
  })
}

#let pictures = data.pictures.map(((width, height, svg, lines)) => {
  let (width, height) = (width * unit, height * unit)
  place(dx: -width / 2, dy: -height / 2, block(width: width, height: height, clip: true, {
    place(image(bytes(svg), format: "svg", width: width, height: height, fit: "stretch"))
    lines.map(line-of).join()
  }))
})

#for (width, height, placed) in data.pages {
  page(width: width * unit, height: height * unit, margin: 0pt, for (number, x, y, turn, factor) in placed {
    let body = block(width: 0pt, height: 0pt, pictures.at(number))
    place(dx: x * unit, dy: y * unit, rotate(turn * 1deg, scale(factor * 100%, body)))
  })
}

#if data.rules != none {
  let (width, height, title, sections) = data.rules
  page(width: width * unit, height: height * unit, margin: 25mm, {
    set text(size: 11.5pt, fill: rgb("#20242e"))
    set par(leading: 0.7em, spacing: 1.3em)
    block(text(size: 28pt, weight: 700, title))
    line(length: 100%, stroke: 2pt + rgb("#27406b"))
    for (name, paragraphs) in sections {
      block(sticky: true, above: 1.8em, text(size: 15pt, weight: 700, name))
      for words in paragraphs {
        let runs = words.split("**")
        let is-bold(place) = calc.odd(place) and calc.odd(runs.len())
        par(runs.enumerate().map(((place, run)) => if is-bold(place) { text(weight: 700, run) } else { [#run] }).join())
      }
    }
  })
}
