package buildfile

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// mention is a word that has the form of a target, such as gfx90a:xnack+.
type mention struct {
	source.Span
	name     string
	features []string // with their signs
	target   rules.Target
	known    bool
}

// targetList is mentions with nothing but separators between them.
type targetList struct {
	mentions []mention
	option   eval.Name // the option whose value the list is, as in -DGPU_TARGETS=
	known    int       // how many are real targets
}

// findTargetLists finds the lists in the text. Some may be in comments or messages, which only the script can tell.
func (f *file) findTargetLists() (lists []targetList) {
	if f.isTest() {
		return nil // tests make up targets on purpose
	}
	end := -1
	for _, at := range f.gfx {
		if at < end {
			continue
		}
		m, ok := f.mentionAt(at)
		if !ok {
			continue
		}
		if end < 0 || !onlySeparates(f.Text[end:at]) {
			lists = append(lists, targetList{option: eval.OptionBefore(f.Text, at)})
		}
		list := &lists[len(lists)-1]
		list.mentions, list.known, end = append(list.mentions, m), list.known+int(bit(m.known)), m.End
	}
	return lists
}

func (f *file) isTest() bool {
	base := path.Base(f.Path)
	return f.Language == outline.Python && (strings.HasPrefix(base, "test_") || strings.HasSuffix(base, "_test.py"))
}

func (f *file) mentionAt(start int) (m mention, ok bool) {
	const longest = 64
	before, word := f.Text[:start], f.Text[start:min(len(f.Text), start+longest)]
	length := strings.IndexAny(word, " \t\r\n\"',;)]}\\>")
	if length >= 0 {
		word = word[:length]
	}
	opens := before == "" || strings.IndexByte(" \t\n\"',;([=", before[start-1]) >= 0 || strings.HasSuffix(before, ":-")
	parts := strings.Split(word, ":")
	m = mention{Span: source.Span{Start: start, End: start + len(word)}, name: parts[0], features: parts[1:]}
	if !opens || !hasTargetForm(m.name) || slices.ContainsFunc(m.features, func(feature string) bool { return !hasFeatureForm(feature) }) {
		return m, false
	}
	m.target, m.known = f.Rules.Target(m.name)
	return m, true
}

// hasTargetForm is false for a prefix or a pattern: gfx94, gfx110, gfx11*, gfx94X.
func hasTargetForm(word string) bool {
	number, ok := strings.CutPrefix(word, "gfx")
	if generation, generic := strings.CutSuffix(number, "-generic"); generic {
		return ok && generation != "" && strings.Trim(generation, "0123456789-") == ""
	}
	if !ok || len(number) < 3 || number[0] == '0' || !isDigit(number[0]) || len(number) == 3 && number[0] == '1' {
		return false // gfx000 is what ROCm's tools call the CPU
	}
	return len(number) <= 5 && strings.Trim(strings.ToLower(number), "0123456789abcdefo") == ""
}

func hasFeatureForm(word string) bool {
	signed := len(word) > 1 && strings.IndexByte("+-", word[len(word)-1]) >= 0
	return signed && isLetter(word[0]) || word == "xnack" || word == "sramecc"
}

// onlySeparates reports whether the text between two targets leaves them in one list.
func onlySeparates(gap string) bool {
	for line := range strings.Lines(gap) {
		code, comment, _ := strings.Cut(line, "#")
		if strings.Trim(strings.Replace(code, "--offload-arch=", "", 1), " \t\r\n\"',;\\-") != "" ||
			comment != "" && !strings.HasSuffix(comment, "\n") {
			return false
		}
	}
	return true
}

// statementOf returns the statement in which a mention is meant as a target, or nil.
// Since gfx is also short for graphics, the list must have another real target, or a name such as GPU_ARCHS.
func (f *file) statementOf(list targetList, m mention) *eval.Statement {
	s := f.script().StatementAt(m.Start)
	if s == nil || list.known > int(bit(m.known)) && !f.isProse(m) || f.isNamedList(list, s) {
		return s
	}
	return nil
}

func (f *file) isNamedList(list targetList, s *eval.Statement) bool {
	return list.option.HoldsTargets() || eval.NameOf(s.Variable).HoldsTargets()
}

// isProse reports whether a mention is in a Python string that has other words too, such as a help text.
func (f *file) isProse(m mention) bool {
	word := f.script().WordAt(m.Start).Span
	return f.Language == outline.Python && !strings.HasPrefix(f.Slice(word), "gfx")
}
