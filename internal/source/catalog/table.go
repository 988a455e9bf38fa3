package catalog

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// titleLines bounds the search for the header, which a title or notes may precede.
const titleLines = 50

// header is the row that names the columns.
type header struct {
	line      int // from 0
	offset    int // of the next line in the source
	delimiter rune
	headings  []string
}

// findHeader takes the first line that some delimiter splits into a name column
// and another known one. That settles the delimiter too.
func findHeader(source string) (header, bool) {
	var found header
	for line := range strings.Lines(source) {
		for _, found.delimiter = range ",;\t|" {
			found.headings, _ = newCSV(strings.TrimLeft(line, "# "), found.delimiter).Read()
			has := func(match func(column) bool) bool {
				return slices.ContainsFunc(found.headings, func(heading string) bool { return match(columnOf(heading)) })
			}
			if has(func(c column) bool { return c == nameColumn }) && has(func(c column) bool { return c > nameColumn }) {
				found.offset += len(line)
				return found, true
			}
		}
		if found.line, found.offset = found.line+1, found.offset+len(line); found.line == titleLines {
			break
		}
	}
	return header{}, false
}

func newCSV(source string, delimiter rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(source))
	reader.Comma, reader.Comment, reader.FieldsPerRecord, reader.LazyQuotes = delimiter, '#', -1, true
	reader.TrimLeadingSpace = delimiter != '\t' // which would swallow empty cells
	return reader
}

func (r *importer) readTable(source string) *mistake {
	head, ok := findHeader(source)
	if !ok {
		return &mistake{0, limit.InvalidInput("there is no header row that has name and at least one other column").WithHint(columnsHint)}
	}
	layout, failure := r.layout(head)
	if failure != nil {
		return failure
	}
	reader := newCSV(source[head.offset:], head.delimiter)
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return &mistake{0, limit.InvalidInput("%v", err).WithHint("Check its quotation marks.")}
		}
		line, _ := reader.FieldPos(0)
		if failure := r.addCells(cells, layout, head.line+1+line); failure != nil {
			return failure
		}
	}
}

// layout returns the column at each position.
func (r *importer) layout(head header) ([]column, *mistake) {
	var layout []column
	for _, heading := range head.headings {
		c := columnOf(heading)
		if c == ignored {
			r.ignore(heading)
		} else if i := slices.Index(layout, c); i >= 0 {
			return nil, &mistake{head.line + 1, limit.InvalidInput("the columns %q and %q mean the same", head.headings[i], heading).WithHint("Remove or rename one.")}
		}
		layout = append(layout, c)
	}
	return layout, nil
}

func (r *importer) addCells(cells []string, layout []column, line int) *mistake {
	found, filled, headings := row{line: line}, 0, 0
	for i, cell := range cells {
		switch cell = unquote(cell); {
		case cell == "":
		case i >= len(layout):
			return &mistake{line, limit.InvalidInput("%q is past the header's last column", text.Clip(cell, 60)).WithHint("Put quotation marks around a cell that holds the delimiter.")}
		case layout[i] != ignored:
			found.cells[layout[i]] = cell
			filled++
			if columnOf(cell) == layout[i] {
				headings++
			}
		}
	}
	// No name holds a space, so such a cell alone on its line is a note.
	note := filled == 1 && strings.ContainsAny(found.cells[layout[0]], " \u00a0")
	if repeatedHeader := headings == filled && filled > 1; filled == 0 || note || repeatedHeader {
		return nil
	}
	return r.add(found)
}

// unquote undoes the ways in which a spreadsheet is told that a cell is text: ="x" and 'x.
func unquote(cell string) string {
	cell = trim(cell)
	if inner, ok := strings.CutPrefix(cell, `="`); ok {
		return strings.TrimSuffix(inner, `"`)
	}
	if inner, ok := strings.CutPrefix(cell, "'"); ok {
		return strings.TrimSuffix(inner, "'")
	}
	return cell
}
