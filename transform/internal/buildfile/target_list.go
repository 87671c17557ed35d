package buildfile

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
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
	option   name // whose value it is, as in -DGPU_TARGETS=
	known    int  // how many are real targets
}

// findTargetLists finds the lists in the text. Whether one is code is for the script to say.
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
			lists = append(lists, targetList{option: nameOf(optionBefore(f.Text, at))})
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
	length := strings.IndexAny(word, " \t\n\"',;)]}\\>")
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

func onlySeparates(gap string) bool {
	for line := range strings.Lines(gap) {
		code, comment, _ := strings.Cut(line, "#")
		if strings.Trim(strings.Replace(code, "--offload-arch=", "", 1), " \t\n\"',;\\-") != "" ||
			comment != "" && !strings.HasSuffix(comment, "\n") {
			return false
		}
	}
	return true
}

// statementOf returns the statement in which a mention is meant as a target, or nil.
// A name or the company of a real target must show that, since gfx is also short for graphics.
func (f *file) statementOf(list targetList, m mention) *outline.Statement {
	s := f.script().statementAt(m.Start)
	if s == nil || list.known > int(bit(m.known)) && !f.isProse(m) || f.isNamedList(list, s) {
		return s
	}
	return nil
}

func (f *file) isNamedList(list targetList, s *outline.Statement) bool {
	return list.option.holdsTargets() || nameOf(s.Variable).holdsTargets()
}

// isProse reports whether a mention is in a Python string that has other words too, such as a help text.
func (f *file) isProse(m mention) bool {
	word := f.script().wordAt(m.Start).Span
	return f.Language == outline.Python && !strings.HasPrefix(f.Slice(word), "gfx")
}

// setsTargets reports whether a statement sets a variable from which build tools take the targets.
func setsTargets(s *outline.Statement, l outline.Language) bool {
	// Tools read names in capitals. A Python variable is no tool's, but a key of the environment may be.
	return (l != outline.Python || s.Keyed) && s.Variable == strings.ToUpper(s.Variable) && nameOf(s.Variable).choosesTargets()
}

// optionBefore returns the name in --name=, NAME=, -DNAME= or -DNAME:TYPE=, if that comes just before an offset.
func optionBefore(text string, offset int) string {
	const longest = 80
	before := strings.TrimSuffix(text[max(0, offset-longest):offset], " + ") // as Python joins strings
	before, ok := strings.CutSuffix(strings.TrimRight(before, `"'\{,`), "=")
	if !ok {
		return ""
	}
	option := before[strings.LastIndexAny(before, " \t\n\"'(;=")+1:]
	if !strings.HasPrefix(option, "-") && option != strings.ToUpper(option) {
		return "" // a variable of the script's own
	}
	option, _, _ = strings.Cut(strings.TrimPrefix(option, "-D"), ":")
	return option
}
