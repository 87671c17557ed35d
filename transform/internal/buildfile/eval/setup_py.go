package eval

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// readSetup finds the extensions of a setup.py, and the sources and macros that its strings name.
func (f *finder) readSetup(file *source.File) {
	b, dir := NewScript(outline.Parse(file)).In(compiling), path.Dir(file.Path)
	found := len(f.Conversions)
	for _, c := range b.calls {
		converts := strings.HasSuffix(c.name, "CUDAExtension") || c.name == "hipify" || strings.HasSuffix(c.name, "hipify_python.hipify")
		if converts && b.Enters(c.scope) != No {
			f.Conversions = append(f.Conversions, Conversion{Converter: rules.Torch, Form: SetupCall, Name: c.name, Place: f.place(file, c.start), Dir: dir, Vendored: importsOwnHipify(b.Script)})
		}
	}
	// It may be called by another name, or be handed to a function.
	for _, imported := range b.Imports {
		if len(f.Conversions) == found && imported.Name == "CUDAExtension" && b.Enters(imported.Scope) != No {
			f.Conversions = append(f.Conversions, Conversion{Converter: rules.Torch, Form: SetupCall, Name: imported.Name, Place: f.place(file, imported.NameSpan.Start), Dir: dir})
		}
	}
	if len(f.Conversions) == found {
		f.findConverterIn(withoutDocumentation(file), dir)
	}
	f.readLiterals(b, Yes)
}

// importsOwnHipify reports whether a script takes hipify from elsewhere than PyTorch.
func importsOwnHipify(s *Script) bool {
	return slices.ContainsFunc(s.Imports, func(imported Import) bool {
		return strings.Contains(imported.Module+imported.Name, "hipify") && !strings.HasPrefix(imported.Module, "torch.")
	})
}

// readLiterals notes the macros and the sources that a module's strings name. The build runs the module as surely as given.
func (f *finder) readLiterals(b *Build, moduleRuns Truth) {
	for _, literal := range b.literals {
		text, runs := b.Slice(literal.Span), moduleRuns.and(b.Enters(literal.scope))
		if define, ok := strings.CutPrefix(text, "-D"); ok && runs != No {
			f.noteDefine(define, f.place(b.File, literal.Start), runs)
		} else if project.LanguageOf(text) != project.Other {
			for _, match := range f.sourcesNamed(path.Dir(b.Path), text) {
				f.noteSource(match, Listing{runs, f.tree.Rel(b.Path)})
			}
		}
	}
}

// sourcesNamed returns those that a path or a glob means, from a module's folder or from one above it.
// A script may also join it to a folder of its choice, so a path that fits only one source means that one.
func (f *finder) sourcesNamed(dir, name string) []string {
	for ; project.Within(f.tree.Root, dir) && dir != path.Dir(dir); dir = path.Dir(dir) {
		if matches := f.sourcesMatching(path.Join(dir, name)); len(matches) > 0 {
			return matches
		}
	}
	matches := slices.DeleteFunc(slices.Clone(f.byName[path.Base(name)]), func(file string) bool { return !strings.HasSuffix(file, path.Join("/", name)) })
	if len(matches) > 1 {
		return nil
	}
	return matches
}

var (
	namesSource = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.(cu|hip|cpp|cc)["']`) })
	// loadsExtension matches the function of PyTorch's that builds an extension at run time.
	loadsExtension = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`cpp_extension(\.|\s+import\s+\(?\s*(\w+,\s*)*)load\b`)
	})
	pythonProse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)""".*?"""|#[^\n]*`) })
)

// readModule reads a Python module that a setup.py may use, such as a class that builds one extension.
func (f *finder) readModule(module string) {
	text, _ := f.tree.Read(module) // most have nothing to do with the build, so an unreadable one is not reported
	file := &source.File{Path: module, Text: text}
	if containsAny(text, "cpp_extension", "hipify") {
		f.findConverterIn(withoutDocumentation(file), f.tree.Root)
	}
	if containsAny(text, ".cu", ".hip", ".cpp", ".cc") && namesSource().MatchString(text) {
		f.readLiterals(NewScript(outline.Parse(file)).In(compiling), Maybe)
		f.noteMentions(file)
	} else if containsAny(text, "'-D", `"-D`, "define_macros") {
		f.noteMentions(file)
	}
}

// withoutDocumentation returns a module without its comments and docstrings, and with its lines where they were.
func withoutDocumentation(file *source.File) *source.File {
	return &source.File{Path: file.Path, Text: pythonProse().ReplaceAllStringFunc(file.Text, func(prose string) string {
		return strings.Repeat("\n", strings.Count(prose, "\n"))
	})}
}

// findConverterIn notes a module that can run a converter. Whether the build uses that module does not show.
func (f *finder) findConverterIn(code *source.File, dir string) {
	for _, way := range []struct {
		name, needs string
		converter   rules.Converter
	}{{"CUDAExtension", "cpp_extension", rules.Torch}, {"hipify_python", "hipify(", rules.Torch}, {"hipify-perl", "subprocess", rules.Perl}} {
		if at := strings.Index(code.Text, way.name); at >= 0 && strings.Contains(code.Text, way.needs) {
			vendored := way.name == "hipify_python" && !strings.Contains(code.Text, "torch.utils")
			f.Conversions = append(f.Conversions, Conversion{Converter: way.converter, Form: HelperModule, Name: way.name, Place: f.place(code, at), Dir: dir, Vendored: vendored})
			return
		}
	}
	if at := loadsExtension().FindStringIndex(code.Text); at != nil && containsAny(code.Text, `.cu"`, `.cu'`) {
		f.Conversions = append(f.Conversions, Conversion{Converter: rules.Torch, Form: HelperModule, Name: "cpp_extension.load", Place: f.place(code, at[0]), Dir: dir})
	}
}
