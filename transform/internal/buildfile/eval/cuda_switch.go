package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// IsUnderCUDASwitch reports whether CMake and Make name a source only under a switch such as HAVE_CUDA.
// That alone does not keep it from ROCm, since a converted project often sets the switch there too.
func (c *Compilations) IsUnderCUDASwitch(file string) bool {
	return c.underCUDASwitch()[file] && c.Sources[file].Compiled <= Doubtful
}

// findSourcesUnderCUDASwitch tells, for each source that the build files name, whether they always do so under such a switch.
func (f *finder) findSourcesUnderCUDASwitch(buildFiles []string) map[string]bool {
	always := map[string]bool{}
	for _, file := range buildFiles {
		if language := outline.LanguageOf(file); language != outline.CMake && language != outline.Make {
			continue
		}
		s, tests := f.scriptOf(file), cudaSwitches{}
		for _, word := range s.words {
			for name := range strings.FieldsFuncSeq(s.Slice(word.Span), func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"';\`, r) }) {
				if project.LanguageOf(name) == project.Other {
					continue
				}
				afterVariables := name[strings.LastIndexAny(name, ")}")+1:]
				for _, source := range f.sourcesNamed(path.Dir(file), afterVariables) {
					soFar, seen := always[source]
					always[source] = (soFar || !seen) && tests.guard(word.Statement.Scope)
				}
			}
		}
	}
	return always
}

// scriptOf parses a build file, unless the walk of CMake has.
func (f *finder) scriptOf(file string) *Script {
	if b := f.cmakeFiles[file]; b != nil {
		return b.Script
	}
	return NewScript(outline.Parse(f.load(file)))
}

// cudaSwitches remembers which tests need a CUDA switch to be on. The branches of a chain share their parts.
type cudaSwitches map[*Condition]bool

func (known cudaSwitches) guard(scope *Scope) bool {
	const deepest = 64
	for depth := 0; scope != nil && depth < deepest; depth, scope = depth+1, scope.Parent {
		if scope.Test != nil && known.isNeededBy(scope.Test) {
			return true
		}
	}
	return false
}

func (known cudaSwitches) isNeededBy(c *Condition) bool {
	needed, ok := known[c]
	if !ok {
		switch name := NameOf(c.Left.Text); {
		case c.Operator == And:
			needed = slices.ContainsFunc(c.Parts, known.isNeededBy)
		case c.Operator == IsSet, c.Operator == Equal && slices.Contains(trueWords, bareValue(c)):
			needed = name.namesCUDA() && !name.MentionsAMD()
		}
		known[c] = needed
	}
	return needed
}
