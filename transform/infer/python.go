package infer

import (
	"fmt"
	"path"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// readSetup finds the extensions of a setup.py, and the sources that it names in strings.
func (s *survey) readSetup(file string) {
	f := s.readBuildFile(file)
	for _, call := range f.Calls {
		converts := strings.HasSuffix(call.Name, "CUDAExtension") || call.Name == "hipify" || strings.HasSuffix(call.Name, "hipify_python.hipify")
		if converts && f.enters(call.Scope) != never {
			why := fmt.Sprintf("%s calls %s(), which runs PyTorch's hipify", f.place(call.Start), call.Name)
			s.conversions = append(s.conversions, conversion{converter: rules.Torch, dir: path.Dir(file), why: why})
		}
	}
	for _, literal := range f.Strings {
		text, r := f.written(literal.Span), f.enters(literal.Scope)
		if define, ok := strings.CutPrefix(text, "-D"); ok && r != never {
			s.noteDefine(define, f.place(literal.Start))
		} else if project.LanguageOf(text) != project.Other {
			for _, source := range s.sourcesMatching(path.Join(path.Dir(file), text)) {
				s.noteListed(source, listing{r, f.name})
			}
		}
	}
}

// readBuildHelpers finds an extension that a setup.py makes through another module.
func (s *survey) readBuildHelpers(files []string) {
	for _, file := range files {
		text, _ := s.tree.Read(file) // most have nothing to do with the build
		if before, _, found := strings.Cut(text, "CUDAExtension"); found && strings.Contains(before, "cpp_extension") {
			why := fmt.Sprintf("%s uses CUDAExtension, which runs PyTorch's hipify", s.placeAfter(file, before))
			s.conversions = append(s.conversions, conversion{converter: rules.Torch, dir: s.tree.Root, why: why, indirect: true})
			return
		}
	}
}
