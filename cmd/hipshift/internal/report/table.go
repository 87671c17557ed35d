package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
)

// rowsShown keeps a table to a part of the screen.
const rowsShown = 15

// Text returns the report as tables for a terminal.
func (r Report) Text() string {
	var text strings.Builder
	if len(r.Files) > 0 {
		writeTables(&text,
			table{"Total", []Row{{"places", r.Places}, {"files, by their hardest place", r.FileCounts}}},
			table{"Folder", abridge(r.foldersThatFit())},
			table{"Library", abridge(r.Libraries)},
			table{"Rule", r.Rules},
		)
	}
	for _, sentence := range r.notes() {
		text.WriteString(format.Escape(sentence) + "\n")
	}
	return text.String()
}

// notes says what the figures cover and assume.
func (r Report) notes() []string {
	s := r.Summary
	covered := fmt.Sprintf("Read %s and %s for ROCm %s.", format.Count(s.Sources, "source"), format.Count(s.Headers, "header"), s.ROCm)
	switch {
	case len(r.Files) > 0:
	case s.Sources+s.Headers == 0:
		covered = "Nothing was read: there is no C, C++ or CUDA file among the paths."
	default:
		covered += " There is nothing in them to convert."
	}
	notes := append([]string{covered, format.LeftOut(s)}, format.Choices(s)...)
	return slices.DeleteFunc(notes, func(sentence string) bool { return sentence == "" })
}

// foldersThatFit divides the tree as finely as a table has room for. No file counts twice.
func (r Report) foldersThatFit() []Row {
	var fitting tally
	for depth, deeper := 0, true; deeper; depth++ {
		folders := tally{}
		deeper = false
		for _, file := range r.Files {
			holders := foldersOf(file.Name)
			folders.add(holders[min(depth, len(holders)-1)], file.Work)
			deeper = deeper || len(holders) > depth+1
		}
		if len(folders) > rowsShown && len(fitting) > 1 {
			break
		}
		fitting = folders
	}
	return fitting.rows()
}

// abridge adds up the rows that there is no room for.
func abridge(rows []Row) []Row {
	if len(rows) <= rowsShown {
		return rows
	}
	shown, hidden := rows[:rowsShown-1], rows[rowsShown-1:]
	rest := Row{Name: fmt.Sprintf("(%d more)", len(hidden))}
	for _, row := range hidden {
		rest.add(row.Work)
	}
	return append(slices.Clone(shown), rest)
}

type table struct {
	heading string
	rows    []Row
}

// writeTables lines up the columns of all the tables.
func writeTables(text *strings.Builder, tables ...table) {
	nameWidth := 0
	for _, t := range tables {
		for _, row := range t.rows {
			nameWidth = max(nameWidth, format.Width(format.Escape(row.Name))+2)
		}
	}
	pad := func(name string) string { return name + strings.Repeat(" ", nameWidth-format.Width(name)) }
	for _, t := range tables {
		if len(t.rows) == 0 {
			continue
		}
		fmt.Fprintf(text, "%s  by itself  needs review  needs a person\n", pad(t.heading))
		for _, row := range t.rows {
			fmt.Fprintf(text, "%s  %9d  %12d  %14d\n", pad("  "+format.Escape(row.Name)), row.Automatic, row.Review, row.Person)
		}
		text.WriteString("\n")
	}
}
