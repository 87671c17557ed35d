package eval

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// targetFlow is the statements whose values become the compiler's list of targets.
type targetFlow struct {
	*Flow
	isRead map[string]bool // whether a statement that is sure to run reads a variable
}

// CompilesFor reports whether the build is sure to compile for the targets that a statement lists.
// The option is the one that they are the value of, as [OptionBefore] gives it.
func (b *Build) CompilesFor(s *Statement, option Name) bool {
	if b.targets == nil {
		b.targets = b.flowToTargets()
	}
	if option.ChoosesTargets() && !NameOf(s.Variable).ChoosesTargets() {
		return b.targets.givesOptions(s)
	}
	return b.targets.Has(s)
}

func (b *Build) flowToTargets() *targetFlow {
	f := &targetFlow{b.newFlow(), map[string]bool{}}
	for _, s := range b.Statements {
		if b.SetsTargets(s) {
			f.add(s)
		}
		for _, read := range s.Reads {
			if OptionBefore(b.Text, read.Start).ChoosesTargets() && f.givesOptions(s) {
				f.addVariable(read.Name, s.Scope.Unit)
			}
		}
	}
	return f
}

// givesOptions reports whether the options in a statement are for the build, and not for a probe or a table of choices.
func (f *targetFlow) givesOptions(s *Statement) bool {
	b, variable := f.build, NameOf(s.Variable)
	switch {
	case !b.lasts(s), NameOf(s.Command).has("check", "try", "probe", "execute"), strings.Contains(s.Variable, "REQUIRED"):
		return false
	case s.Keyed || len(b.readers[s.Variable]) == 0: // nothing here reads it, so its name must tell
		return !variable.mayConcernRelease() &&
			(s.Command != "" || variable.has("flags", "cxxflags", "hipflags", "args", "options", "opts", "nvcc", "hipcc"))
	}
	if _, ok := f.isRead[s.Variable]; !ok {
		f.isRead[s.Variable] = slices.ContainsFunc(b.readers[s.Variable], b.runs)
	}
	return f.isRead[s.Variable]
}

// SetsTargets reports whether a statement sets a variable from which build tools take the targets.
func (s *Script) SetsTargets(statement *Statement) bool {
	// Tools read names in capitals. They cannot read a variable of Python, but they can read a key of os.environ.
	return (s.Language != outline.Python || statement.Keyed) &&
		statement.Variable == strings.ToUpper(statement.Variable) && NameOf(statement.Variable).ChoosesTargets()
}

// OptionBefore returns the name in --name=, NAME=, -DNAME= or -DNAME:TYPE=, if that comes just before an offset.
func OptionBefore(text string, offset int) Name {
	const longest = 80
	before := strings.TrimSuffix(text[max(0, offset-longest):offset], " + ") // as Python joins strings
	before, ok := strings.CutSuffix(strings.TrimRight(before, `"'\{,`), "=")
	if !ok {
		return nil
	}
	option := before[strings.LastIndexAny(before, " \t\n\"'(;=")+1:]
	if !strings.HasPrefix(option, "-") && option != strings.ToUpper(option) {
		return nil // a variable of the script's own
	}
	option, _, _ = strings.Cut(strings.TrimPrefix(option, "-D"), ":")
	return NameOf(option)
}
