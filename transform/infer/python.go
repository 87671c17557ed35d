package infer

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// pythonWord matches a comment, a string, a dotted name, a comparison or a parenthesis.
var pythonWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`#.*|"[^"]*"|'[^']*'|[\w.]+|[=!]=|[()<>]`)
})

// pythonBranch is an if, elif or else that the current line is inside, or has just left.
type pythonBranch struct {
	indent           int
	taken, remaining reach
}

// readSetup finds the extensions of a setup.py, and the sources that it names in strings.
func (s *survey) readSetup(file string) {
	var open []pythonBranch
	for n, line := range strings.Split(s.text(file), "\n") {
		words := pythonWord().FindAllString(line, -1)
		if last := len(words) - 1; last >= 0 && words[last][0] == '#' {
			words = words[:last]
		}
		if len(words) == 0 {
			continue
		}
		open = enterLine(open, line, words)
		r := always
		for _, b := range open {
			r = min(r, b.taken)
		}
		where := fmt.Sprintf("%s:%d", s.tree.Rel(file), n+1)
		for i, word := range words {
			text := strings.Trim(word, `"'`)
			called := i+1 < len(words) && words[i+1] == "("
			switch {
			case called && r != never && (strings.HasSuffix(word, "CUDAExtension") || word == "hipify" || word == "hipify_python.hipify"):
				s.conversions = append(s.conversions, conversion{converter: rules.Torch, dir: path.Dir(file), why: where + " calls " + word + "(), which runs PyTorch's hipify"})
			case text == word:
			case strings.HasPrefix(text, "-D") && r != never:
				s.noteDefine(text[len("-D"):], where)
			case project.LanguageOf(text) != project.Other:
				for _, source := range s.sourcesMatching(path.Join(path.Dir(file), text)) {
					s.noteListed(source, r, where)
				}
			}
		}
	}
}

// readBuildHelpers finds an extension that a setup.py makes through another module.
func (s *survey) readBuildHelpers(files []string) {
	for _, file := range files {
		text, _ := s.tree.Read(file) // most have nothing to do with the build
		if before, _, found := strings.Cut(text, "CUDAExtension"); found && strings.Contains(before, "cpp_extension") {
			why := fmt.Sprintf("%s:%d uses CUDAExtension, which runs PyTorch's hipify", s.tree.Rel(file), 1+strings.Count(before, "\n"))
			s.conversions = append(s.conversions, conversion{converter: rules.Torch, dir: s.tree.Root, why: why, indirect: true})
			return
		}
	}
}

// enterLine closes the branches that a line leaves, and opens the one that it starts.
func enterLine(open []pythonBranch, line string, words []string) []pythonBranch {
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	remaining := always
	for len(open) > 0 && open[len(open)-1].indent >= indent {
		remaining, open = open[len(open)-1].remaining, open[:len(open)-1]
	}
	holds := maybe
	if code, _, _ := strings.Cut(line, "#"); strings.HasSuffix(strings.TrimSpace(code), ":") {
		holds = evaluate(words[1:], maybe)
	}
	switch words[0] {
	case "if":
		return append(open, pythonBranch{indent, holds, -holds})
	case "elif":
		return append(open, pythonBranch{indent, min(remaining, holds), min(remaining, -holds)})
	case "else":
		return append(open, pythonBranch{indent, remaining, never})
	}
	return open
}
