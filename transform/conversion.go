package transform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/confirm"
	"github.com/hipshift/hipshift/transform/internal/hipifymap"
	"github.com/hipshift/hipshift/transform/internal/parallel"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/rewrite"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// conversion is the port of some files, with their findings.
type conversion struct {
	*report
	tree     *project.Tree
	selected *selection
	graph    *units.Graph
	judge    *confirm.Judge
	files    []*units.File // those that are converted
	renames  bool
	inherit  map[*units.File][]compat.Part // what the headers of a source need of the generated header
}

func newConversion(w *workspace, tree *project.Tree, selected *selection, options ConvertOptions) (*conversion, error) {
	if w.config.ROCm.IsZero() {
		w.config.ROCm, _ = rules.ParseRange(defaultROCm) // it is well formed
	}
	matrix, err := units.NewMatrix(w.rules, w.config.ROCm, w.config.Targets, w.config.Converter)
	if err != nil {
		return nil, err
	}
	c := &conversion{tree: tree, selected: selected, renames: options.RenameToHIP, report: &report{workspace: w, summary: Summary{
		ROCm: w.config.ROCm.String(), Converter: string(rules.Hipshift), SourcesFrom: "the given paths", Ignored: selected.ignored,
	}}}
	seeds := slices.Concat(selected.named, slices.DeleteFunc(w.code(selected.files), w.isLeftOut))
	loader := units.Loader{Tree: tree, Resolver: w.resolver(tree, nil), Read: rewrite.Reader(w.rules, options.Minimal), Progress: w.progress}
	c.graph = loader.Load(seeds)
	c.files = c.graph.Where(c.converts)
	for _, file := range c.files {
		// A file that was named is converted whatever its extension.
		if file.Language == project.Other && len(file.Includers) == 0 {
			file.Language = project.CUDASource
		}
	}
	settings := rewrite.Settings{Minimal: options.Minimal, Renamed: c.isRenamed, TorchV1: w.config.Converter == rules.TorchV1}
	if !options.Minimal {
		settings.Width = c.chooseWidth(loader)
	}
	model := units.NewModel(c.graph, matrix, w.config, rules.Hipshift)
	model.AllConverted = true
	sources := slices.DeleteFunc(slices.Clone(c.files), func(file *units.File) bool { return file.Language == project.Header || file.Language == project.Other })
	port := rewrite.NewPort(model, asRoots(sources), c.files, settings)
	c.judge = &confirm.Judge{Model: model, Tree: tree, Port: port, Foreign: hipifymap.New(rules.Torch), Thorough: true}
	c.summary.Sources, c.summary.Headers = len(sources), len(c.files)-len(sources)
	c.convertFiles()
	return c, nil
}

func (c *conversion) converts(file *units.File) bool {
	return slices.Contains(c.selected.named, file.Path) || c.selected.covers(file.Path) && !c.matches(c.config.Exclude, file.Path)
}

func (c *conversion) isRenamed(file *units.File) bool {
	return c.renames && project.LanguageOf(file.Path) == project.CUDASource && file.Refusal == nil && c.converts(file)
}

// chooseWidth decides for the whole project, but reads its other headers only if it must.
func (c *conversion) chooseWidth(loader units.Loader) project.Warp {
	if !slices.ContainsFunc(c.files, func(file *units.File) bool { return file.Traits&rewrite.HasWarpCode != 0 }) {
		return cmp.Or(c.config.Warp, project.Warp32)
	}
	graph := c.graph
	if c.config.Warp == "" && !slices.Contains(c.selected.folders, c.tree.Root) {
		loader.Reuse = c.graph
		headers := slices.DeleteFunc(c.code(c.tree.Listing().Files), func(file string) bool { return project.LanguageOf(file) != project.Header })
		graph = loader.Load(append(headers, c.selected.named...))
	}
	width, reason := c.chooseWarp(graph)
	c.summary.Warp, c.summary.WarpReason = string(width), reason
	return width
}

func (c *conversion) width() compat.Width {
	if c.judge.Port.Width == project.WarpNative {
		return compat.WarpNative
	}
	return compat.Warp32
}

func (c *conversion) reading(file *units.File) *confirm.Reading {
	if file.Language == project.HIPSource {
		return c.judge.Read(file, units.Raw)
	}
	return c.judge.Read(file, units.Converted)
}

func (c *conversion) convertFiles() {
	parallel.Each(len(c.files), func(n int) {
		c.reading(c.files[n])
		c.progress(len(c.graph.Files)+n+1, len(c.graph.Files)+len(c.files))
	})
	// Only a source that can reach a candidate needs a second walk.
	suspect := c.graph.Spread(slices.DeleteFunc(slices.Clone(c.files), func(file *units.File) bool {
		return !c.reading(file).HasCandidates() && file.Refusal == nil && !c.judge.Port.WasCutShort(file)
	}), units.Up)
	c.judge.Walk(slices.DeleteFunc(slices.Clone(c.judge.Port.Roots), func(root units.Root) bool { return !suspect[root.File.ID] }), func(int, int) {})
	var oldest rules.Version
	users := map[compat.Part][]*units.File{}
	for _, file := range c.files {
		c.addFile(c.judge, file, false)
		conversion := c.reading(file).Conversion
		oldest = max(oldest, conversion.Oldest)
		for _, part := range conversion.Parts {
			users[part] = append(users[part], file)
		}
	}
	if oldest != 0 {
		const headersInFolders = 50200 // what every converted include assumes
		c.summary.OldestROCm = max(oldest, headersInFolders).String()
	}
	// A source reads the generated header first, before any macro or namespace of the project can get in its way.
	c.inherit = map[*units.File][]compat.Part{}
	for part, files := range users {
		for id, reached := range c.graph.Spread(files, units.Up) {
			if file := c.graph.Files[id]; reached && file.Language == project.CUDASource {
				c.inherit[file] = append(c.inherit[file], part)
			}
		}
	}
}

// change returns the change of a converted file; helpers gives the text that brings in parts of the generated header.
func (c *conversion) change(file *units.File, helpers func([]compat.Part) string) *Change {
	target := file.Path
	if c.isRenamed(file) {
		target = strings.TrimSuffix(target, path.Ext(target)) + ".hip"
	}
	reading := c.reading(file)
	change := c.newChange(c.tree, file.Path, target)
	change.OutPath = project.Relative(c.selected.base, target)
	change.Source, change.checksum = file.Refusal == nil, file.Checksum
	change.edits, change.Converted = reading.Edits, reading.Conversion.Converted

	parts := slices.Concat(reading.Conversion.Parts, c.inherit[file])
	slices.SortFunc(parts, func(a, b compat.Part) int { return cmp.Compare(a.Name, b.Name) })
	text := ""
	if parts = slices.Compact(parts); len(parts) > 0 {
		text = helpers(parts)
	}
	if prologue := reading.Conversion.Prologue.Edit(parts, text); prologue.Text != "" {
		change.edits = append([]source.Edit{prologue}, change.edits...)
		source.SortEdits(change.edits)
	}
	return change
}
