package transform_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/internal/testtool"
)

// cppGenerator writes directives that g++ accepts. Each stretch of code between them is
// a marker: a line that hipshift reports if it takes it for read, and that g++ -E prints if it is.
type cppGenerator struct {
	*rand.Rand
	headers []string
}

// cppDefines are read before the rest. Every other macro has a definition somewhere, so that none is unknown.
const cppDefines = `#if 0
#define M0
#define M1
#define M2
#define M3
#endif
#define ZERO 0
#define SUM 1 + 2
#define SELF SELF + 1
#define SAME(x) x
#define ALIAS SAME
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define GLUE(a, b) a ## b
#define SECOND(a, b, ...) b
#define FORWARD(...) SECOND(__VA_ARGS__, 0)
`

const cppMarker = `asm("trap;"); at(__FILE__, __LINE__);` + "\n"

func (g cppGenerator) macro() string { return fmt.Sprint("M", g.IntN(4)) }

func (g cppGenerator) expression(depth int) string {
	if depth == 0 {
		return pickOne(g.Rand, "0", "1", "2", "7", "017", "0x1F", "0b101", "3u", "1'000ll", "0xffffffffffffffff", "9223372036854775807", "'a'", "true", "false",
			"ZERO", "SUM", "SELF", "GLUE(1, 0)", "GLUE(, 4)", "GLUE(ZE, RO)", g.macro(), g.macro())
	}
	a, b := g.expression(depth-1), g.expression(g.IntN(depth))
	switch g.IntN(10) {
	case 0:
		return pickOne(g.Rand, "!", "- ", "~", "+ ", "not ") + a
	case 1:
		return fmt.Sprintf("(%s ? %s : %s)", g.expression(depth-1), a, b)
	case 2:
		return fmt.Sprintf("%s %s (%s | 1)", a, pickOne(g.Rand, "/", "%"), "("+b+")")
	case 3:
		return fmt.Sprintf("((%s) %s %d)", a, pickOne(g.Rand, "<<", ">>"), g.IntN(64))
	case 4:
		return pickOne(g.Rand, "("+a+")", "SAME("+a+")", "ALIAS("+a+")", "LARGER("+a+", "+b+")", "FORWARD("+a+", "+b+")", "FORWARD("+a+")")
	}
	return a + " " + pickOne(g.Rand, "+", "-", "*", "&", "|", "^", "&&", "||", "and", "or", "==", "!=", "<", ">", "<=", ">=") + " " + b
}

func (g cppGenerator) condition() string {
	return pickOne(g.Rand, "", "", "defined "+g.macro()+" && ", "!defined("+g.macro()+") || ") + g.expression(g.IntN(4))
}

// block returns directives and markers. It includes only headers from the index first on, so that it ends.
func (g cppGenerator) block(from string, first, depth int) string {
	text := cppMarker
	for range 1 + g.IntN(3) {
		switch choice, macro := g.IntN(6), g.macro(); {
		case choice == 0:
			text += "#undef " + macro + "\n"
		case choice == 1:
			text += fmt.Sprintf("#undef %s\n  # define %[1]s %s\n", macro, pickOne(g.Rand, "0", "1", "-1", "2u", "("+g.macro()+" + 1)"))
		case choice <= 3 && first < len(g.headers):
			header := g.headers[first+g.IntN(min(3, len(g.headers)-first))]
			relative, _ := filepath.Rel(filepath.Dir(from), header)
			if name, ok := strings.CutPrefix(header, "include/"); ok && g.IntN(2) == 0 {
				text += "#include <" + name + ">\n"
			} else {
				text += "#include \"" + relative + "\"\n"
			}
		case depth > 0:
			text += pickOne(g.Rand, "#if "+g.condition(), "#ifdef "+macro, "#ifndef "+macro) + "\n" + g.block(from, first, depth-1)
			for _, next := range []string{"#elif " + g.condition(), "#elif " + g.condition(), "#else"} {
				if g.IntN(2) == 0 {
					text += next + "\n" + g.block(from, first, depth-1)
				}
			}
			text += "#endif\n"
		}
	}
	return text
}

func (g cppGenerator) tree() files {
	for n := range 8 {
		g.headers = append(g.headers, fmt.Sprintf("%s/h%d.h", pickOne(g.Rand, "src", "include", "include/sub"), n))
	}
	tree := files{"src/k.hip": cppDefines + g.block("src/k.hip", 0, 2) + g.block("src/k.hip", 0, 1) + g.block("src/k.hip", 2, 1)}
	for n, header := range g.headers {
		// The comment keeps g++ from taking two headers with #pragma once for one file.
		switch start := "// " + header + "\n"; g.IntN(3) {
		case 0:
			tree[header] = start + g.block(header, n+1, 1)
		case 1:
			tree[header] = start + "#pragma once\n" + g.block(header, n+1, 2)
		default:
			tree[header] = start + fmt.Sprintf("#ifndef G%d\n#define G%[1]d\n%s#endif\n", n, g.block(header, n+1, 2))
		}
	}
	return tree
}

var cppMarkerOutput = regexp.MustCompile(`at\("(.*)", (\d+)\)`)

// compareWithCpp checks src/k.hip in a tree, and returns how many markers and files were compared.
func compareWithCpp(t *testing.T, tree files) (markers, read int) {
	t.Helper()
	tree["hipshift.toml"] = `include_dirs = ["include"]`
	dir := tree.write(t, t.TempDir())
	output := runOutsideTool(t, dir, "", "g++", "-x", "c++", "-std=c++17", "-w", "-E", "-P", "-Iinclude", "-nostdinc", "-MD", "-MT", "k", "-MF", "k.d", "src/k.hip")
	want, got := map[string]bool{}, map[string]bool{}
	for _, match := range cppMarkerOutput.FindAllStringSubmatch(output, -1) {
		want[filepath.Clean(match[1])+":"+match[2]] = true
	}
	markers = len(want)
	for _, file := range strings.Fields(strings.ReplaceAll(readFiles(t, dir)["k.d"], "\\\n", ""))[1:] {
		want[filepath.Clean(file)] = true
	}
	result, err := transform.Check(checkIn(dir))
	must(t, err)
	for _, finding := range result.Findings {
		got[finding.Path], got[fmt.Sprint(finding.Path, ":", finding.Line)] = true, true
	}
	for _, place := range slices.Sorted(maps.Keys(want)) {
		if !got[place] {
			t.Errorf("only g++ reads %s", place)
		}
		delete(got, place)
	}
	for _, place := range slices.Sorted(maps.Keys(got)) {
		t.Errorf("only hipshift reads %s", place)
	}
	return markers, len(want) - markers
}

func TestConditionsAgreeWithCpp(t *testing.T) {
	t.Parallel()
	g := cppGenerator{Rand: rand.New(rand.NewPCG(1, 0))}
	const conditions = 3000
	var text strings.Builder
	text.WriteString(cppDefines + "#define M0 (M1 * 2)\n#define M1 -3\n#define M2 (M2 + 5u)\n" + cppMarker)
	for range conditions {
		fmt.Fprintf(&text, "#if %s\n%s#else\n%[2]s#endif\n", g.condition(), cppMarker)
	}
	if markers, _ := compareWithCpp(t, files{"src/k.hip": text.String()}); markers != conditions+1 {
		t.Errorf("g++ took %d branches of %d conditions", markers-1, conditions)
	}
}

func TestIncludeGraphAgreesWithCpp(t *testing.T) {
	t.Parallel()
	testtool.Need(t, "g++", "g++")
	const trees = 60
	headers := 0
	for seed := range uint64(trees) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			_, read := compareWithCpp(t, cppGenerator{Rand: rand.New(rand.NewPCG(seed, 0))}.tree())
			headers += read - 1
		})
	}
	if headers < 2*trees {
		t.Errorf("%d trees read only %d headers, which proves little", trees, headers)
	}
}
