// The look of a PDF. Its parts are those of pipeline/report/paper/flow.py.
#let doc = json("page.json")
#let (ink, muted, rule, wash) = ("#1d2329", "#555f6a", "#d9dde1", "#f4f5f7").map(rgb)
#let tones = (good: rgb("#17663a"), care: rgb("#805200"), bad: rgb("#a1241b"), quiet: muted)
#let serif = ("Libertinus Serif", "DejaVu Sans")
#let language = doc.language.match(regex("^[A-Za-z]{2,3}\\b"))

#set document(title: doc.title)
#set text(font: "DejaVu Sans", size: 8.5pt, fill: ink, ligatures: false, overhang: false)
#set text(lang: language.text) if language != none
#set par(leading: 0.6em, spacing: 1.1em)
#set block(spacing: 1.1em)
#set list(spacing: 0.85em)
#set page(paper: "a4", margin: doc.margin * 1pt, footer: context {
  set text(size: 7pt, fill: muted)
  let counts = (page: here().page(), pages: counter(page).final().first())
  let number = doc.footer.at(1).replace(regex("<(pages?)>"), m => str(counts.at(m.captures.at(0))))
  grid(columns: (1fr, auto), gutter: 2em, doc.footer.at(0), number)
})
#show regex("[+−][$€£¥][0-9.,]*[0-9]"): box // a line must not end between the sign and the amount
#show raw: set text(font: "DejaVu Sans Mono", size: 7.5pt)
#show heading.where(level: 1): it => block(
  above: 14pt, below: 7pt, width: 100%, stroke: (top: 1pt + ink), inset: (top: 7pt), sticky: true,
  text(font: serif, size: 14pt, it.body),
)
#show heading.where(level: 2): set text(size: 9.5pt)
#show heading.where(level: 2): set block(above: 16pt, below: 8pt)
#show heading.where(level: 3): set text(size: 8.5pt, fill: muted)

// A word too long for its column may break anywhere.
#let breakable(width, body) = {
  show regex("[\\p{Latin}\\p{Greek}\\p{Cyrillic}!-~]{12,}"): word => context {
    if measure(word).width <= width { word } else { word.text.clusters().map(box).join() }
  }
  body
}
#let badge(it) = text(fill: tones.at(it.tone), weight: "bold", it.mark + sym.space.nobreak + it.text)
#let aside(tone, body) = block(
  width: 100%, fill: wash, stroke: (left: 2pt + tone), inset: 7pt, breakable: false, body,
)
#let picture(it) = {
  let drawn(..size) = image("figures/" + it.name + ".svg", alt: it.description, ..size)
  let tall = measure(drawn(width: 235pt)).height > 560pt
  block(sticky: true, strong(it.title))
  if tall { drawn(height: 560pt) } else { drawn(width: 235pt) }
}
#let caption(it) = text(size: 7.5pt, fill: muted, it.caption)

#let looks = (
  title: it => {
    if it.new_page { pagebreak(weak: true) }
    if it.level == 0 { text(font: serif, size: 14pt, weight: "bold", block(breakable(480pt, it.text))) } else {
      heading(level: it.level, it.text + it.badges.map(each => [ #h(1em) #badge(each)]).join())
    }
  },
  text: it => {
    let words = if it.label != "" { strong(it.label) + " " } + it.text
    if it.style == "headline" {
      block(above: 14pt, text(font: serif, size: 18pt, weight: "bold", par(leading: 0.4em, words)))
    } else if it.style == "warning" { aside(tones.bad, words) } else {
      set text(size: 9.5pt) if it.style == "lead"
      set text(size: 7.5pt, fill: muted) if it.style == "note"
      par(words)
    }
  },
  bullets: it => list(..it.items),
  code: it => block(width: 100%, fill: wash, inset: 7pt, raw(it.text, block: true)),
  trust: it => aside(tones.at(it.badge.tone), {
    grid(columns: (1fr, auto), gutter: 1em, strong(it.question), badge(it.badge))
    par((it.reasons + it.lesser_reasons).join(" "))
  }),
  pictures: it => context block(above: 13pt, breakable: false, grid(
    columns: (1fr, 1fr), column-gutter: 20pt,
    ..if it.pictures.len() == 1 {
      (picture(it.pictures.first()), pad(top: 20pt, caption(it.pictures.first())))
    } else { it.pictures.map(each => picture(each) + caption(each)) },
  )),
  table: it => {
    let cell(body, at) = if type(body) == dictionary { badge(body) } else {
      breakable(it.widths.at(at) * 1pt - 8pt, body)
    }
    block(above: 11pt, below: 4pt, sticky: true, strong(it.caption))
    set text(size: doc.table_size * 1pt)
    block(breakable: it.rows.len() > 6, table(
      columns: it.widths.map(width => width * 1pt),
      align: (x, y) => (if it.to_the_right.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
      inset: (x: 4pt, y: 3.5pt),
      stroke: (_, y) => (bottom: 0.5pt + if y == 0 { muted } else { rule }),
      table.header(..it.titles.enumerate().map(((at, title)) => text(fill: muted, strong(cell(title, at))))),
      ..it.rows.map(row => row.enumerate().map(((at, body)) => table.cell(breakable: false, cell(body, at)))).flatten(),
    ))
  },
)

#if doc.logo != none {
  context {
    let logo(..size) = image(doc.logo.file, alt: doc.logo.description, ..size)
    if measure(logo(height: 30pt)).width > 250pt { logo(width: 250pt) } else { logo(height: 30pt) }
  }
}
#for (at, part) in doc.parts.enumerate() {
  let shown = looks.at(part.kind)(part)
  if part.kind not in ("table", "title") { shown = breakable(235pt, shown) }
  // A heading and its opening words never end a page.
  let opens = part.kind == "text" and doc.parts.at(at - 1).at("level", default: 0) > 0
  if opens and doc.parts.at(at + 1, default: (kind: "title")).kind != "title" {
    block(sticky: true, shown)
  } else { shown }
}
