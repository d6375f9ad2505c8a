extends RefCounted
## The overlay's key to its marks, at the right edge of the screen, where games seldom put a HUD.

const Painter := preload("painter.gd")
const Sketch := preload("sketch.gd")
const ZoneText := preload("zone_text.gd")


## Gives each row's form, colour and text. Cover and scenery are listed only if drawn.
static func list_rows(shown: int, palette: WaryPalette, sketch: Sketch) -> Array:
	var rows := []
	for row: Array in [
		[WaryDebugOverlay.SHOW_CONES, Sketch.Form.FAN, palette.calm, "Sight, by state"],
		[WaryDebugOverlay.SHOW_RAYS, Sketch.Form.LINE, Sketch.CLEAR, "Clear ray"],
		[WaryDebugOverlay.SHOW_RAYS, Sketch.Form.CROSS, Sketch.BLOCKED, "Blocked ray"],
		[WaryDebugOverlay.SHOW_NOISES, Sketch.Form.DOT, Sketch.NOISE, "Noise and its reach"],
		[WaryDebugOverlay.SHOW_PATHS, Sketch.Form.LINE, Sketch.PATH, "Path"],
		[WaryDebugOverlay.SHOW_MEMORY, Sketch.Form.DIAMOND, Sketch.MEMORY, "Last known location"],
		[WaryDebugOverlay.SHOW_QUERIES, Sketch.Form.DOT, Sketch.BEST, "High query score"],
		[WaryDebugOverlay.SHOW_QUERIES, Sketch.Form.DOT, Sketch.POOR, "Low query score"],
		[WaryDebugOverlay.SHOW_SEARCH, Sketch.Form.SQUARE, Sketch.SEARCH, "Search map"],
	]:
		if shown & row[0]:
			rows.append(row.slice(1))
	for row: Array in [
		[Sketch.Form.SQUARE, Sketch.COVER, "Cover"],
		[Sketch.Form.LINE, Sketch.PASSAGE, "Door, ladder or lift"],
		[Sketch.Form.RING, Sketch.OBJECT, "Smart object"],
		[Sketch.Form.RING, Sketch.ALARM, "Raised alarm"],
		[Sketch.Form.LINE, Sketch.BARRED, "Locked or out of use"],
		[Sketch.Form.LINE, Sketch.MARKED, "Marked obstacle"],
		[Sketch.Form.LINE, Sketch.REMEMBERED, "Remembered obstacle"],
		[Sketch.Form.LINE, ZoneText.HOSTILE, "Hostile zone"],
		[Sketch.Form.LINE, ZoneText.TRESPASSING, "Trespassing zone"],
		[Sketch.Form.LINE, ZoneText.PUBLIC, "Public zone"],
		[Sketch.Form.LINE, Sketch.COMPANY, "Follows, escorts or tells"],
		[Sketch.Form.LINE, Sketch.WAY_OUT, "Way out"],
	]:
		if row[1] in sketch.colors:
			rows.append(row)
	if sketch.has_status:
		rows.append([Sketch.Form.RING, palette.calm, "Player, by status"])
	return rows


## Reserves its place, so that no label goes under it.
static func place(painter: Painter, screen: Rect2, rows: Array, notes: Array) -> Rect2:
	var texts := rows.map(func(row: Array) -> String: return row[2]) + notes
	var size := painter.measure(texts) + Vector2(38, 18)
	var area := Rect2(((screen.size - size) * Vector2(1, 0.75) - Vector2(10, 0)).round(), size)
	painter.claim(area)
	return area


static func draw(
	item: CanvasItem, painter: Painter, area: Rect2, rows: Array, notes: Array
) -> void:
	item.draw_rect(area, Painter.BACKING)
	var pen := area.position + Vector2(8, 6)
	for row: Array in rows:
		painter.draw_mark(row[0], pen + Vector2(7, 8), row[1], 5.0)
		painter.write(row[2], pen + Vector2(22, 0), Painter.INK)
		pen.y += Painter.LINE_HEIGHT
	pen.y += 6.0
	for note: String in notes:
		painter.write(note, pen, Color(Painter.INK, 0.7))
		pen.y += Painter.LINE_HEIGHT
