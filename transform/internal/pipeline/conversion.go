package pipeline

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/change"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/emit"
	"github.com/hipshift/hipshift/transform/internal/parallel"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Conversion is the HIP form of the selected code.
type Conversion struct {
	WarpChoice
	Files []*ConvertedFile
	// Oldest is the first release with every name that was written, or 0.
	Oldest rules.Version
}

// ConvertedFile is one file of a conversion.
type ConvertedFile struct {
	*units.File
	NewPath string
	// Places counts what changes, by CUDA library.
	Places map[string]int
	Needs  change.Needs

	edits    []source.Edit
	prologue emit.Prologue
}

// Edits returns the file's sorted edits, given the text that brings in its parts of the generated header.
func (f *ConvertedFile) Edits(helpers string) []source.Edit {
	prologue := f.prologue.Edit(f.Needs, helpers)
	if prologue.Text == "" {
		return f.edits
	}
	edits := append([]source.Edit{prologue}, f.edits...)
	source.SortEdits(edits)
	return edits
}

func (r *run) readToConvert(file *units.File) *reading {
	if file.Language == project.HIPSource {
		return r.read(file, units.Raw)
	}
	return r.read(file, units.Converted)
}

// convert reads the selected files, and the headers that they include, since a source must know what those will need.
func (r *run) convert(warp WarpChoice) *Conversion {
	selected := r.Graph.Where(r.isSelected)
	reached := r.Graph.Spread(selected, units.Down)
	files := r.Graph.Where(func(file *units.File) bool {
		return r.isSelected(file) || reached[file.ID] && r.program.Reads(file) && !r.IsExcluded(file.Path)
	})
	parallel.Each(len(files), func(n int) {
		r.readToConvert(files[n])
		r.Progress(len(r.Graph.Files)+n+1, len(r.Graph.Files)+len(files))
	})
	r.reportOutsiders(files)
	files = slices.DeleteFunc(files, func(file *units.File) bool { return !r.isConverted(file) })
	parts, headers := r.inheritedParts(files), r.inheritedHeaders(files)

	c := &Conversion{WarpChoice: warp}
	for _, file := range selected {
		read := r.readToConvert(file)
		converted := &ConvertedFile{File: file, NewPath: file.Path, Places: read.converted, Needs: read.needs, edits: read.edits, prologue: read.prologue}
		if r.renamed[file] {
			converted.NewPath = strings.TrimSuffix(file.Path, path.Ext(file.Path)) + ".hip"
		}
		needs := &converted.Needs
		needs.Parts = slices.Concat(needs.Parts, parts[file])
		slices.SortFunc(needs.Parts, func(a, b compat.Part) int { return cmp.Compare(a.Name, b.Name) })
		needs.Parts = slices.Compact(needs.Parts)
		needs.Headers = slices.DeleteFunc(slices.Clone(needs.Headers), func(header string) bool { return headers[header][file.ID] && !r.includesItself(file) })
		c.Files, c.Oldest = append(c.Files, converted), max(c.Oldest, read.oldest)
		if file.Language == project.Header || file.Language == project.Other {
			r.Counts.Headers++
		} else {
			r.Counts.Sources++
		}
	}
	return c
}

// inheritedParts returns, for each source, what its headers need of the generated header, whether they are
// converted now or were before. A source reads that header first, before any macro or namespace of the project can get in its way.
func (r *run) inheritedParts(files []*units.File) map[*units.File][]compat.Part {
	type need struct {
		compat.Part
		earlier bool
	}
	users := map[need][]*units.File{}
	for _, file := range files {
		for _, part := range r.readToConvert(file).needs.Parts {
			users[need{part, false}] = append(users[need{part, false}], file)
		}
		for _, part := range file.Parts {
			users[need{part, true}] = append(users[need{part, true}], file)
		}
	}
	inherited := map[*units.File][]compat.Part{}
	for needed, files := range users {
		for id, reached := range r.Graph.Spread(files, units.Up) {
			if file := r.Graph.Files[id]; reached && file.Language == project.CUDASource && (!needed.earlier || len(file.Parts) == 0) {
				inherited[file] = append(inherited[file], needed.Part)
			}
		}
	}
	return inherited
}

// inheritedHeaders marks, for each header that some file gains, the files that get it through an include.
// Those would not gain it in a later run either.
func (r *run) inheritedHeaders(files []*units.File) map[string][]bool {
	includers := map[string][]*units.File{}
	for _, file := range files {
		needs := r.readToConvert(file).needs
		for _, header := range needs.Headers {
			includers[header] = append(includers[header], file.Includers...)
		}
		for _, part := range needs.Parts {
			includers[part.Requires] = append(includers[part.Requires], file.Includers...)
		}
	}
	inherited := map[string][]bool{}
	for header, files := range includers {
		inherited[header] = r.Graph.Spread(files, units.Up)
	}
	return inherited
}

func (r *run) includesItself(file *units.File) bool {
	return len(file.Includers) > 0 && r.Graph.Spread(file.Includers, units.Up)[file.ID]
}

var (
	errOutside         = errors.New("it is included and has CUDA in it, but is not among the paths to convert")
	errIncludesRenamed = errors.New("it includes a file that gets a new name, but is not among the paths to convert")
)

// reportOutsiders names the files that need changing too, but lie outside the given paths.
func (r *run) reportOutsiders(read []*units.File) {
	for _, file := range read {
		if !r.isSelected(file) && len(r.readToConvert(file).edits) > 0 {
			r.AddUnreadable(r.Workspace, file.Path, errOutside, source.Warning)
		}
	}
	for _, file := range r.Graph.Files {
		if !r.isSelected(file) && slices.ContainsFunc(file.Includes, func(edge units.Edge) bool { return r.renamed[edge.To] }) {
			r.AddUnreadable(r.Workspace, file.Path, errIncludesRenamed, source.Warning)
		}
	}
}
