package transform

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile"
	"github.com/hipshift/hipshift/transform/internal/confirm"
	"github.com/hipshift/hipshift/transform/internal/hipifymap"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/rewrite"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Check finds what breaks the project's ROCm build, in its sources and in its build files.
// With Paths, it reports what those files cause or suffer.
// An error means that nothing was checked; a file that cannot be read is a finding.
func Check(options CheckOptions) (*Result, error) {
	w, err := openWorkspace(options.Options, "")
	if err != nil {
		return nil, err
	}
	c, err := newChecker(w, options)
	if err != nil {
		return nil, err
	}
	deleted := sync.OnceValue(func() []string { return w.tree.Deleted(cmp.Or(options.Since, "HEAD")) })
	go deleted() // git works while the files are read
	for _, path := range w.paths {
		if !project.Exists(path) && !slices.Contains(deleted(), path) {
			return nil, w.missing(path)
		}
	}
	before := sync.OnceValues(func() (*project.Tree, error) { return w.tree.At(options.Since) })
	if options.Since != "" {
		go func() { _, _ = before() }() // its results are taken below
	}
	r, graph := c.run(w.tree, c.newFocus(w.paths), deleted, nil)
	if options.Since != "" {
		old, err := before()
		if err != nil {
			return nil, err
		}
		c.dropKnown(r, old, graph)
	}
	result := r.result()
	result.Changes = w.fixes(r.findings)
	return result, nil
}

// checker checks one state of a project: the work tree, or a revision.
type checker struct {
	*workspace
	matrix       *units.Matrix
	foreign      *hipifymap.Table
	compilations []project.Compilation
}

func newChecker(w *workspace, options CheckOptions) (c *checker, err error) {
	c = &checker{workspace: w, foreign: hipifymap.New(rules.Torch)}
	if converter := w.config.Converter; converter != rules.Hipshift && converter != rules.NoConverter {
		c.foreign = hipifymap.New(converter)
	}
	if err := w.config.ReadEach(w.tree, "converter_maps", w.config.ConverterMaps, c.foreign.AddMap); err != nil {
		return nil, err
	}
	if options.CompileCommands != "" {
		if c.compilations, err = project.ReadCompileCommands(project.Canonical(w.dir, options.CompileCommands), w.tree.Root); err != nil {
			return nil, err
		}
	}
	c.matrix, err = units.NewMatrix(w.rules, w.config.ROCm, w.config.Targets, w.config.Converter)
	return c, err
}

// run checks a tree. An earlier graph saves reading the files that the tree has in common with it.
func (c *checker) run(tree *project.Tree, asked focus, deleted func() []string, earlier *units.Graph) (*report, *units.Graph) {
	listing := tree.Listing()
	buildFiles := make(chan []buildfile.Report, 1)
	go func() { buildFiles <- buildfile.Check(buildfile.Project{Tree: tree, Config: c.config, Rules: c.rules}) }()

	r := &report{workspace: c.workspace, summary: Summary{
		ROCm: cmp.Or(c.config.ROCm.String(), c.matrix.Newest.String()), Converter: string(c.config.Converter), Ignored: listing.Ignored,
	}}
	resolver := c.resolver(tree, c.compilations)
	graph := units.Loader{Tree: tree, Resolver: resolver, Read: c.reader(), Progress: c.progress, Reuse: earlier}.
		Load(slices.Concat(c.code(listing.Files), c.compiledFiles(tree, resolver), asked.unlisted(c.workspace, tree)))
	graph.PreferOriginals()
	j := &confirm.Judge{Model: units.NewModel(graph, c.matrix, c.config, c.config.Converter), Tree: tree, Foreign: c.foreign}
	j.Model.NotesHidden = true
	if gone := deleted(); len(gone) > 0 {
		j.Deleted = c.deletedFinder(gone)
		asked.addDeleted(graph, gone, j.Deleted)
	}
	var roots []units.Root
	roots, r.summary.SourcesFrom = c.roots(graph, resolver)
	if c.config.Converter == rules.Hipshift && slices.ContainsFunc(roots, func(root units.Root) bool { return root.File.Language != project.HIPSource }) {
		settings := rewrite.Settings{}
		settings.Width, _ = c.chooseWarp(graph)
		j.Port = rewrite.NewPort(j.Model, roots, nil, settings)
	}
	scope := asked.on(graph)
	roots = slices.DeleteFunc(roots, func(root units.Root) bool { return !scope.walks(root) })
	j.Walk(roots, func(done, total int) { c.progress(len(graph.Files)+done, len(graph.Files)+total) })

	c.gather(r, j, scope, len(roots))
	for _, file := range <-buildFiles {
		if asked.hasAny(file.Depends) || asked.has(file.Path) {
			r.summary.BuildFiles++
			r.findings = append(r.findings, r.filter(file.Findings, &file.Suppressions, func(int) bool { return true })...)
		}
	}
	for folder, err := range listing.Errors {
		if asked.has(folder) && !c.matches(c.config.Exclude, folder) {
			r.addUnreadable(folder, err, source.Error)
		}
	}
	return r, graph
}

func (c *checker) reader() units.Reader {
	if c.config.Converter == rules.Hipshift {
		return rewrite.Reader(c.rules, false)
	}
	return func(f *syntax.File, s *units.Summary) {
		if len(c.config.ConverterMaps) > 0 && s.Branches > 1 || s.TestsCUDAMacro() {
			s.SetConverted(f.File, c.foreign.Edits(f.File))
		}
	}
}

func (c *checker) gather(r *report, j *confirm.Judge, scope *scope, sources int) {
	reached := 0
	for _, file := range j.Model.Graph.Files {
		if !j.Reached(file) {
			if scope.has(file.Path) && file.Language != project.Other && file.Traits&units.IsTwin == 0 {
				r.summary.Unreached++
			}
			continue
		}
		reached++
		first := len(r.findings)
		// A comment may be there for a source that this run did not walk.
		r.addFile(j, file, scope.has(file.Path))
		r.findings = append(r.findings[:first], slices.DeleteFunc(r.findings[first:], func(f source.Finding) bool { return !scope.concerns(file, f) })...)
	}
	r.summary.Sources, r.summary.Headers = sources, max(0, reached-sources)

	const mostMacros = 5
	hidden := j.HiddenLines()
	names := slices.SortedFunc(maps.Keys(hidden), func(a, b string) int { return cmp.Or(hidden[b]-hidden[a], cmp.Compare(a, b)) })
	for _, name := range names[:min(len(names), mostMacros)] {
		r.summary.UnknownMacros = append(r.summary.UnknownMacros, UnknownMacro{name, hidden[name]})
	}
}

// deletedFinder resolves includes as if some files were still there.
func (c *checker) deletedFinder(deleted []string) func(from string, include project.Include) string {
	overlay := map[string]*string{}
	for _, path := range deleted {
		overlay[path] = new(string)
	}
	resolver := c.resolver(c.tree.With(overlay), c.compilations)
	return func(from string, include project.Include) string {
		if found := resolver.Resolve(from, include).Path; overlay[found] != nil {
			return c.display(found)
		}
		return ""
	}
}
