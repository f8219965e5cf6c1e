// Keep a body on one page: always, or unless it is longer than a page.
#let kept = block.with(width: 100%, breakable: false)
#let kept-if-possible(body) = layout(room => kept(body,
  breakable: measure(block(width: room.width, body)).height > 0.95 * room.height))
