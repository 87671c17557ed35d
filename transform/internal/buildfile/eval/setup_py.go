package eval

import (
	"path"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// readSetup finds the extensions of a setup.py, and the sources and macros that its strings name.
func (f *finder) readSetup(file *source.File) {
	b, dir := NewScript(outline.Parse(file)).In(compiling), path.Dir(file.Path)
	for _, c := range b.calls {
		converts := strings.HasSuffix(c.name, "CUDAExtension") || c.name == "hipify" || strings.HasSuffix(c.name, "hipify_python.hipify")
		if converts && b.Enters(c.scope) != No {
			f.Conversions = append(f.Conversions, Conversion{Converter: rules.Torch, Form: SetupCall, Name: c.name, Place: f.place(file, c.start), Dir: dir})
		}
	}
	for _, literal := range b.literals {
		text, runs := b.Slice(literal.Span), b.Enters(literal.scope)
		if define, ok := strings.CutPrefix(text, "-D"); ok && runs != No {
			f.noteDefine(define, f.place(file, literal.Start))
		} else if project.LanguageOf(text) != project.Other {
			for _, match := range f.sourcesMatching(path.Join(dir, text)) {
				f.noteSource(match, Listing{runs, f.tree.Rel(file.Path)})
			}
		}
	}
}

// findHelperModule finds the first module that may make an extension for a setup.py.
func (f *finder) findHelperModule(modules []string) {
	const name = "CUDAExtension"
	for _, module := range modules {
		text, _ := f.tree.Read(module) // most have nothing to do with the build, so an unreadable one is not reported
		if before, _, found := strings.Cut(text, name); found && strings.Contains(before, "cpp_extension") {
			place := f.place(&source.File{Path: module, Text: text}, len(before))
			f.Conversions = append(f.Conversions, Conversion{Converter: rules.Torch, Form: HelperModule, Name: name, Place: place, Dir: f.tree.Root})
			return
		}
	}
}
