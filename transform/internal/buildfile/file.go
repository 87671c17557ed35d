package buildfile

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// largestFile bounds the time and the memory of a parse. What is larger is data, not a build file.
const largestFile = 2 << 20

// file is a build file that is being checked.
type file struct {
	*run
	Report
	*content
	amdModules []string // the project's modules that it imports only on ROCm
}

// content is a file's text as the readers take it. Rules count offsets in that text.
type content struct {
	original *source.File
	language language
	text     string
	dropped  []int // where text lacks a byte of the original
	hints
	script func() *script
}

// load returns nil for a file that cannot be read as text; it then builds nothing either.
func load(tree *project.Tree, path string) *content {
	original, err := tree.Load(path)
	if err != nil || len(original.Text) > largestFile {
		return nil
	}
	c := &content{original: original, language: languageOf(path), text: original.Text[original.Begin():]}
	for at := 0; ; at++ {
		length := strings.Index(c.text[at:], "\r\n")
		if length < 0 {
			break
		}
		at += length
		c.dropped = append(c.dropped, at-len(c.dropped))
	}
	c.text = strings.ReplaceAll(c.text, "\r\n", "\n")
	if c.language != pythonLanguage || !utf8.ValidString(c.text) { // Python has names beyond ASCII
		c.text = toASCII(c.text)
	}
	c.hints = findHints(c.text)
	c.script = sync.OnceValue(func() *script { return newScript(c.text, c.language, c.language.read(c.text)) })
	return c
}

func toASCII(text string) string {
	ascii := []byte(text)
	for i, c := range ascii {
		if c >= utf8.RuneSelf {
			ascii[i] = '_'
		}
	}
	return string(ascii)
}

func (l language) read(text string) *outline.Outline {
	switch l {
	case cmakeLanguage:
		return outline.CMake(text)
	case makeLanguage:
		return outline.Make(text)
	case dockerLanguage:
		return outline.Dockerfile(text)
	case yamlLanguage:
		return outline.YAML(text)
	case pythonLanguage:
		return outline.Python(text)
	}
	return outline.Shell(text)
}

func (c *content) slice(s source.Span) string { return c.text[s.Start:s.End] }

// originalSpan returns where a span of the text lies in the file.
func (c *content) originalSpan(s source.Span) source.Span {
	offset := func(at int) int { return c.original.Begin() + at + sort.SearchInts(c.dropped, at) }
	return source.Span{Start: offset(s.Start), End: offset(s.End)}
}

// report adds a finding. The result is for changes before the next.
func (f *file) report(rule *source.Rule, at source.Span, message, help string) *source.Finding {
	f.Findings = append(f.Findings, f.original.Finding(rule, f.originalSpan(at), message, help))
	return &f.Findings[len(f.Findings)-1]
}

func (f *file) readSuppressions() {
	if !slices.ContainsFunc(f.amd, func(at int) bool { return strings.HasPrefix(f.text[at:], source.SuppressionMarker) }) {
		return
	}
	var comments []source.Span
	for _, comment := range f.script().Comments {
		if strings.Contains(f.slice(comment), source.SuppressionMarker) {
			comments = append(comments, f.originalSpan(comment))
		}
	}
	f.Suppressions = source.ReadSuppressions(f.original, comments)
}
