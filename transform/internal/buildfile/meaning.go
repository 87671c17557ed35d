package buildfile

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// meaning is what a single test says about a build.
type meaning struct {
	onROCm, elsewhere truth
	isOption          bool // someone must ask for it, so byDefault holds unless they do
	byDefault         truth
	version           *versionTest // decides onROCm for a given release
}

func always(t truth) meaning { return meaning{onROCm: t, elsewhere: t} }

func (m meaning) not() meaning {
	m.onROCm, m.elsewhere, m.byDefault = m.onROCm.not(), m.elsewhere.not(), m.byDefault.not()
	return m
}

func (s *script) meaningOf(c *outline.Condition) meaning {
	m, ok := s.meanings[c]
	if !ok {
		m = s.interpret(c)
		s.meanings[c] = m
	}
	return m
}

func (s *script) interpret(c *outline.Condition) meaning {
	if test := versionTestOf(c); test != nil {
		m := meaning{onROCm: doubtful, elsewhere: doubtful, version: test}
		if c.Operator == outline.Equal {
			m.elsewhere = no
		}
		return m
	}
	value := bareValue(c)
	switch {
	case c.Operator == outline.IsSet:
		return s.meaningOfName(c)
	case c.Operator != outline.Equal || !c.Right.Literal:
	case value == "__main__":
		return always(yes)
	case inList(value, "1 on true yes y"):
		if !nameOf(c.Left.Text).has(versionWords) {
			return s.meaningOfName(c)
		}
	case value == "", inList(value, "0 off false no n") && !nameOf(c.Left.Text).has(versionWords):
		return s.meaningOfName(c).not()
	case inList(value, amdWords+" hcc"):
		return meaning{onROCm: yes, elsewhere: no}
	case inList(strings.TrimRight(value, "0123456789."), nvidiaWords+" cpu xpu"):
		return meaning{onROCm: no, elsewhere: doubtful}
	}
	if c.Left.Text == "CMAKE_VERSION" || strings.HasPrefix(c.Left.Text, "sys.version") {
		return always(maybe)
	}
	mayBeRelease := value != "" && isDigit(value[0]) && (len(value) > 1 || value[0] > '3') // whatever the variable is called
	if c.Left.Text == "" || mayBeRelease || mayConcernROCm(c.Left.Text+" "+c.Right.Text) || s.derivesFromROCm(c) {
		return always(doubtful)
	}
	m := always(maybe)
	m.isOption = c.Operator == outline.Equal && s.comesFromOutside(c)
	return m
}

// meaningOfName tells what it means that a variable or a function is set or true.
func (s *script) meaningOfName(c *outline.Condition) meaning {
	const fillers = "is has have use using on with if build building available enabled enable found running test gpu platform backend " +
		"home path root dir self args os env environ torch version cmake compiler extension pytorch current"
	option := meaning{onROCm: maybe, elsewhere: maybe, isOption: true}
	switch words := nameOf(c.Left.Text); {
	case strings.HasSuffix(c.Left.Text, "TYPE_CHECKING"):
		return always(no)
	case strings.EqualFold(c.Left.Text, "true"), s.Language == outline.CMake && inList(c.Left.Text, "1 ON"):
		return always(yes) // a constant, and no option that is unset
	case c.Left.Text == "torch.cuda.is_available":
		return meaning{onROCm: yes, elsewhere: maybe}
	case c.Left.Text == "torch.version.cuda",
		s.Language != outline.Python && words.has(nvidiaWords) && words.only(nvidiaWords+" use with build enable"):
		return meaning{onROCm: no, elsewhere: doubtful} // in Python, a name such as use_cuda often covers ROCm too
	case words.has(negatives) && !words.has(amdWords) && !s.derivesFromROCm(c):
		return option
	case words.holdsTargets() && s.comesFromOutside(c) && !words.has("is has use support supports supported"):
		return option
	case words.has(amdWords) && !words.has(nvidiaWords+" or "+negatives):
		// A project's own prefix may come first, as in PROJECT_USE_ROCM.
		if words[1:].only(amdWords+" "+fillers) && !slices.ContainsFunc(words[:1], mayConcernRelease) {
			return meaning{onROCm: yes, elsewhere: no}
		} else if slices.Contains(words, "is") { // one kind of AMD GPU, as in is_hip_mi300
			return meaning{onROCm: doubtful, elsewhere: no}
		}
		return always(doubtful)
	case mayConcernROCm(c.Left.Text), s.derivesFromROCm(c):
		return always(doubtful)
	case s.comesFromOutside(c):
		return option
	}
	return always(maybe)
}

func mayConcernRelease(word string) bool {
	return inList(word, "old older new newer legacy recent latest modern support supports supported") ||
		strings.HasPrefix(word, "gfx") || strings.HasPrefix(word, "rocm") && word != "rocm" ||
		len(word) > 2 && word[:2] == "mi" && isDigit(word[2])
}

// mayConcernROCm reports whether an expression may tell GPUs, their compilers or their releases apart.
func mayConcernROCm(text string) bool {
	words := nameOf(text)
	return words.has(amdWords+" "+nvidiaWords+" "+versionWords+" clang llvm compiler gpu vendor backend") ||
		slices.ContainsFunc(words, func(word string) bool { return mayConcernRelease(word) || strings.HasPrefix(word, "hip") })
}

// writersBefore returns the first statements that set a tested variable before the test.
func (s *script) writersBefore(c *outline.Condition) []*outline.Statement {
	const enough = 8
	var before []*outline.Statement
	for _, writer := range s.writers[c.Left.Text] {
		if writer.Start >= c.Span.Start || len(before) == enough {
			break
		}
		before = append(before, writer)
	}
	return before
}

// comesFromOutside reports whether a tested variable is left to the user: one of the environment or the cache.
func (s *script) comesFromOutside(c *outline.Condition) bool {
	if s.Language == outline.Python && !containsAny(s.Slice(c.Span), "environ", "getenv") {
		return false
	}
	return c.Left.Text != "" && !containsAny(c.Left.Text, "(", " ", "`") && len(s.writersBefore(c)) == 0
}

// derivesFromROCm reports whether a tested variable may be another name for a test of the platform or the release.
func (s *script) derivesFromROCm(c *outline.Condition) bool {
	return slices.ContainsFunc(s.writersBefore(c), func(writer *outline.Statement) bool {
		const longest = 200
		line, _, _ := strings.Cut(s.Text[writer.Start:min(len(s.Text), writer.Start+longest)], "\n")
		conditional := writer.Scope.Test != nil && !writer.Scope.AfterExit
		_, value, _ := strings.Cut(line, writer.Variable)
		return conditional || mayConcernROCm(value) && !containsAny(value, "environ", "getenv")
	})
}

// bareValue returns what a test compares with, in lower case, without the marks of a pattern.
func bareValue(c *outline.Condition) string {
	return strings.ToLower(strings.Trim(c.Right.Text, `*^$"'`))
}
