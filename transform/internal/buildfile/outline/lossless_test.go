package outline

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/source"
)

var fileNames = []string{"a.cmake", "a.mk", "a.sh", "a.dockerfile", "a.yml", "a.py"}

func parse(name, text string) *Outline { return Parse(&source.File{Path: "/" + name, Text: text}) }

func (n *Node) each(visit func(*Node)) {
	visit(n)
	for _, child := range n.Children {
		child.each(visit)
	}
}

// leavesOf returns the leaves in order, and an error if a node is not inside its parent and after its sibling.
func leavesOf(o *Outline) (leaves []*Node, err error) {
	o.Root.each(func(n *Node) {
		at := n.Start
		for _, child := range n.Children {
			if child.Start < at || child.End < child.Start || child.End > n.End {
				err = fmt.Errorf("%s at %v is out of place in %s at %v", child.Kind, child.Span, n.Kind, n.Span)
			}
			at = child.End
		}
		if len(n.Children) == 0 && n != o.Root {
			leaves = append(leaves, n)
		}
	})
	return leaves, err
}

// A backslash may end the gap, if the line end after it is in a leaf.
var separators = regexp.MustCompile(`\A(?:[\s\v]|\\[ \t]*(?:\r?\n|\z))*\z`)

// checkLossless holds an outline to what the package's documentation promises.
func checkLossless(o *Outline) error {
	leaves, err := leavesOf(o)
	if err != nil {
		return err
	}
	if !slices.IsSortedFunc(o.Comments, byStart) {
		return fmt.Errorf("the comments %v are not sorted", o.Comments)
	}
	code := []byte(o.Text)
	for _, comment := range o.Comments {
		if !strings.HasPrefix(strings.TrimLeft(o.Slice(comment), " \t\r\n\\"), "#") {
			return fmt.Errorf("%q is no comment", o.Slice(comment))
		}
		copy(code[comment.Start:], strings.Repeat(" ", comment.End-comment.Start))
	}
	var rebuilt strings.Builder
	rebuilt.WriteString(o.Text[:o.Begin()])
	at := o.Begin()
	for _, n := range append(leaves, &Node{Span: span(len(o.Text), len(o.Text))}) {
		if !separators.Match(code[at:n.Start]) {
			return fmt.Errorf("the gap at %d holds %q", at, code[at:n.Start])
		}
		rebuilt.WriteString(o.Text[at:n.Start] + o.Slice(n.Span))
		at = n.End
	}
	if rebuilt.String() != o.Text {
		return fmt.Errorf("the leaves and gaps give %q", rebuilt.String())
	}
	return nil
}

// writer makes a valid file from templates, and remembers where it put each part that must be a node.
type writer struct {
	*rand.Rand
	text            string
	lineEnd         string
	nodes, comments []source.Span
}

// language is the material for random files. In a line, «text» must be a node and ‹text› a comment,
// § stands for one of the words, and ~ for one of the blanks.
type language struct {
	name                 string
	lines, words, blanks []string
}

var languages = []language{
	{"a.cmake",
		[]string{
			"««set»(«A»~«§»~«§»)»", "  ««Add_Library» (~«§»~«§»~)» ‹# (note›", "‹#[[ block\ncomment ]]›",
			"«if(««NOT»~«(»«§» STREQUAL «§»«)»»)»\n««message»(«§»)»\n«elseif(«§»)»\n«endif()»",
		},
		[]string{"a.cu", "${A}/b", `"a # (b)"`, "\"two\nlines\"", "[=[a ]] b]=]", `-DA="b c"`, `a\ b`, "$<$<CONFIG:Debug>:-g>", "café", "\"\xe9\""},
		[]string{" ", "\t ", "\n  ", " ‹# why›\n"}},
	{"a.mk",
		[]string{
			"««A» «+=» ««§»~«§»»»", "«export «A»«:=»«§»» ‹# note›", "««all»: «A» «=» «§»»", "««include»~«§»»",
			"«ifeq «(«§», «§»)»»\n«else «ifdef «A»»»\n«endif»", "«define A\n«§»~«§»\nendef»", "«$(foreach a,b,$(eval «A += «§»»))»",
			"««a.o» «$(B:.c=.o)»«:»~«§»»\n\t««@$(CC)»~«§»~«'a#b'»» ‹# note›"},
		[]string{"-O3", "$(A)", "${A}/b", "$(filter a b,$(C))", `a\#b`, "$(shell echo '#')", "café"},
		[]string{" ", "\t", " \\\n\t"}},
	{"a.sh",
		[]string{"««A»=«§»»", "««cmake»~«§»~«§»» ‹# note›", "if «[ «§» = «§» ]»; then «make~«§»»; fi", "cat <<EOF\n«a # b\n»EOF"},
		[]string{"-O3", "$A", "${A:-b}", `"a # $B"`, "'a\nb'", "$(pwd)", "café"},
		[]string{" ", "\t", " \\\n  "}},
	{"a.dockerfile",
		[]string{"««FROM» «a:6.4»~«AS» «b»»", "««ENV» «A=§»~«B=§»»", "«RUN «--mount=a»~««make»~«§»» && «ls»»", "‹# note›", "«RUN <<EOF\n«make «§»»\nEOF»"},
		[]string{"-O3", "$A", `"a b"`, "café"},
		[]string{" ", " \\\n  ", " \\\n‹# why›\n  "}},
	{"a.yml",
		[]string{"- ««a»:~«§»» ‹# note›", "- «a»: «§»\n  run: >\n  «b»: «§\n    §» ‹# note›", "- [«§»,~'«§»']", "- run: |\n    «make~«§»» ‹# note›\n    «echo «${{ a.b }}»»", "- {«a»: \"«§»\"}"},
		[]string{"gfx90a", "6.4", "a/b", "café"},
		[]string{" ", "  "}},
	{"a.py",
		[]string{"««a» = «[«§»,~«§»]»»", "««f»(~«§», ««b»=«§»»)»  ‹# note›", "if ««§» and \\\n  «§»»:\n    «import «a»»"},
		[]string{"a.b", "1", `"a # \n b"`, "'''a\n b'''", `f"{a!r:>4} b"`, "'café'"},
		[]string{" ", "\n  ", "  ‹# why›\n"}},
}

func (w *writer) write(template string, l language) {
	var open []int
	for _, part := range strings.Split(template, "") {
		switch part {
		case "«", "‹":
			open = append(open, len(w.text))
		case "»":
			w.nodes, open = append(w.nodes, span(open[len(open)-1], len(w.text))), open[:len(open)-1]
		case "›":
			w.comments, open = append(w.comments, span(open[len(open)-1], len(w.text))), open[:len(open)-1]
		case "§":
			w.write(l.words[w.IntN(len(l.words))], l)
		case "~":
			w.write(l.blanks[w.IntN(len(l.blanks))], l)
		case "\n":
			w.text += w.lineEnd
		default:
			w.text += part
		}
	}
}

func randomFile(random *rand.Rand, l language) *writer {
	w := &writer{Rand: random, text: []string{"", source.ByteOrderMark}[random.IntN(2)], lineEnd: []string{"\n", "\r\n"}[random.IntN(2)]}
	for range 1 + w.IntN(6) {
		w.write(l.lines[w.IntN(len(l.lines))]+strings.Repeat("\n", 1+w.IntN(2)), l)
	}
	return w
}

func TestEveryCommandWordAndConditionIsANode(t *testing.T) {
	for _, l := range languages {
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			w := randomFile(random, l)
			o := parse(l.name, w.text)
			if err := checkLossless(o); err != nil {
				t.Fatalf("%s: %v in %q", l.name, err, w.text)
			}
			if !slices.Equal(o.Comments, w.comments) {
				t.Fatalf("%s: comments at %v, want %v in %q", l.name, o.Comments, w.comments, w.text)
			}
			for _, want := range w.nodes {
				if !o.Root.Has(func(n *Node) bool { return n.Span == want && n.Kind != Text && n.Kind != Unparsed }) {
					t.Fatalf("%s: %q is no node in %q", l.name, o.Slice(want), w.text)
				}
			}
		}
	}
}

func TestBrokenFilesLoseNothing(t *testing.T) {
	const junk = "()[]{}\"'#\\$:=,;|<-\n\r\t \xe9"
	for _, l := range languages {
		random := rand.New(rand.NewPCG(3, 4))
		for range 300 {
			text := randomFile(random, l).text
			for range 1 + random.IntN(4) {
				at, i := random.IntN(len(text)+1), random.IntN(len(junk))
				text = text[:at] + junk[i:i+1] + text[min(len(text), at+random.IntN(3)):]
			}
			if err := checkLossless(parse(l.name, text)); err != nil {
				t.Fatalf("%s: %v in %q", l.name, err, text)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	seeds, _ := filepath.Glob("../../../../fixtures/build/*/*")
	for _, seed := range seeds {
		if text, err := os.ReadFile(seed); err == nil {
			f.Add(string(text))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range fileNames {
			if err := checkLossless(parse(name, text)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}
