package transform_test

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/internal/testtool"
)

var (
	bindingSeeds     = flag.Uint64("binding-seeds", 16, "how many programs TestBindingAgreesWithClang generates")
	firstBindingSeed = flag.Uint64("first-binding-seed", 0, "the seed of the first of them")
)

// Generated programs shadow the toolkit's names in every kind of scope. Convert must change, and Check must report,
// exactly the uses that clang binds to the toolkit. Check must also report exactly the launches in device code.
func TestBindingAgreesWithClang(t *testing.T) {
	t.Parallel()
	testtool.Need(t, "clang++-19", "clang++-19")
	var compared tally
	t.Run("seed", func(t *testing.T) {
		for seed := *firstBindingSeed; seed < *firstBindingSeed+*bindingSeeds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				p := validProgram(t, seed)
				compared.add(p)
				converted, _ := convertTree(t, p.Files, transform.ConvertOptions{Options: transform.Options{Warp: "32"}})
				for _, wrong := range slices.Concat(p.wronglyConverted(converted), p.wronglyChecked(t, 0), p.wronglyChecked(t, 1)) {
					t.Error(p.explain(wrong))
				}
				if rejection := rejectionAsHIP(t, converted); rejection != "" {
					t.Errorf("the converted program does not compile:\n%s", rejection)
				}
			})
		}
	})
	t.Logf("compared: %v", compared.spots)
	if compared.programs == 0 {
		t.Fatal("no program was compared")
	}
	for kind, perProgram := range map[string]int{"toolkit's names": 40, "own names": 40, "launches in device code": 1, "other launches": 1} {
		if compared.programs > 1 && compared.spots[kind] < perProgram*compared.programs {
			t.Errorf("only %d %s in %d programs", compared.spots[kind], kind, compared.programs)
		}
	}
}

// The comparisons must notice each wrong answer: here, those of a tool that goes by spelling, and of one that does nothing.
func TestBindingControl(t *testing.T) {
	t.Parallel()
	p, bySpelling := validProgram(t, 0), files{}
	for name, text := range p.Files {
		bySpelling[name] = toolkitName.ReplaceAllStringFunc(text, func(name string) string { return hipSpellings[name] })
	}
	count := func(test func(s spot) bool) int {
		return len(slices.DeleteFunc(slices.Clone(p.Spots), func(s spot) bool { return !test(s) }))
	}
	everywhere := map[position]bool{}
	for _, s := range p.Spots {
		everywhere[s.position] = true
	}
	for name, test := range map[string]struct{ got, want int }{
		"converting all":     {len(p.wronglyConverted(bySpelling)), count(func(s spot) bool { return s.isConvertible() && !s.Holds })},
		"converting nothing": {len(p.wronglyConverted(p.Files)), count(func(s spot) bool { return s.isConvertible() && s.Holds })},
		"reporting all":      {len(p.wronglyReported(everywhere, 0)), count(func(s spot) bool { return !s.isReportable(0) })},
		"reporting nothing":  {len(p.wronglyReported(nil, 0)), count(func(s spot) bool { return s.isReportable(0) })},
	} {
		if test.got != test.want || test.want == 0 {
			t.Errorf("%s gives %d disagreements, want %d and more than none", name, test.got, test.want)
		}
	}
	if rejectionAsHIP(t, p.Files) == "" {
		t.Error("the program compiles as HIP without being converted")
	}
}

// A form with a mistake in it would always be taken out again, and so would test nothing.
func TestBindingGrammarIsValid(t *testing.T) {
	t.Parallel()
	const enough = 400
	if *bindingSeeds < enough {
		t.Skipf("needs -binding-seeds %d", enough)
	}
	seen := map[string]bool{}
	for seed := range uint64(enough) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			for _, form := range validProgram(t, seed).Forms {
				seen[form] = true
			}
		})
	}
	for name, rule := range bindingGrammar {
		for _, form := range rule.forms {
			if !seen[name+": "+form] {
				t.Errorf("no program has the %s %q", name, form)
			}
		}
	}
}

// tally counts what was compared.
type tally struct {
	mutex    sync.Mutex
	programs int
	spots    map[string]int
}

func (c *tally) add(p *program) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.programs++; c.spots == nil {
		c.spots = map[string]int{}
	}
	for _, s := range p.Spots {
		switch {
		case s.Name == "" && s.Holds:
			c.spots["launches in device code"]++
		case s.Name == "":
			c.spots["other launches"]++
		case s.Holds:
			c.spots["toolkit's names"]++
		default:
			c.spots["own names"]++
		}
	}
}

// disagreement is a place where hipshift is wrong.
type disagreement struct {
	position
	what string
}

// explain shows a disagreement with the lines that lead up to it.
func (p *program) explain(d disagreement) string {
	const shown = 12
	lines := strings.Split(p.Files[d.Path], "\n")[:d.Line]
	return fmt.Sprintf("%v: %s\n%s\n%*s", d.position, d.what, strings.Join(lines[max(0, d.Line-shown):], "\n"), d.Column, "^")
}

// isConvertible leaves out launches, and the names that no build reads, which clang has no opinion of.
func (s spot) isConvertible() bool { return s.Name != "" && s.Variants != 0 }

// isReportable reports whether the spot breaks one variant, if that is compiled as HIP without conversion.
func (s spot) isReportable(variant int) bool {
	return s.Holds && s.Name != "warpSize" && s.Variants&onlyVariant(variant) != 0
}

var eitherSpelling = regexp.MustCompile(toolkitName.String() + `|\b(` + strings.Join(slices.Sorted(maps.Values(hipSpellings)), "|") + `|logical_warp_size)\b`)

func (p *program) wronglyConverted(converted files) (wrong []disagreement) {
	spellings := map[string][]string{}
	for name := range p.Files {
		spellings[name] = eitherSpelling.FindAllString(converted[name], -1)
	}
	for _, s := range p.Spots {
		if s.Name == "" {
			continue
		}
		left := spellings[s.Path]
		if len(left) > 0 && left[0] == "logical_warp_size" {
			wrong, left = append(wrong, disagreement{s.position, "a member is taken for a property of the device"}), left[1:]
		}
		if len(left) == 0 || left[0] != s.Name && left[0] != hipSpellings[s.Name] {
			return append(wrong, disagreement{s.position, s.Name + " is gone"})
		}
		switch changed := left[0] != s.Name; {
		case !s.isConvertible() || changed == s.Holds:
		case changed:
			wrong = append(wrong, disagreement{s.position, "the project's " + s.Name + " is converted"})
		default:
			wrong = append(wrong, disagreement{s.position, "the toolkit's " + s.Name + " is not converted"})
		}
		spellings[s.Path] = left[1:]
	}
	return wrong
}

// asRawHIP returns the program as a project that nothing converts. The record keeps Check from folding the uses of a name.
func (p *program) asRawHIP(variant int) files {
	tree := files{".hipshift-converted.toml": "version = 1\nrocm = '>=6.2'\n", "hipshift.toml": fmt.Sprintf("converter = 'none'\ndefines = ['VARIANT=%d']\n", variant)}
	for name, text := range p.Files {
		tree[strings.Replace(name, mainFile, "main.hip", 1)] = strings.Replace(text, "<cuda_runtime.h>", "<hip/hip_runtime.h>", 1)
	}
	return tree
}

func (p *program) wronglyChecked(t *testing.T, variant int) []disagreement {
	t.Helper()
	result, err := transform.Check(transform.CheckOptions{Options: transform.Options{Dir: p.asRawHIP(variant).write(t, t.TempDir())}})
	must(t, err)
	return p.wronglyReported(reportedPlaces(result.Findings), variant)
}

func reportedPlaces(findings []transform.Finding) map[position]bool {
	reported := map[position]bool{}
	for _, f := range findings {
		if f.Rule == "cuda-only-name" || f.Rule == "device-launch" && strings.Contains(f.Message, "launch a kernel") {
			reported[position{strings.Replace(f.Path, "main.hip", mainFile, 1), f.Line, f.Column}] = true
		}
	}
	return reported
}

func (p *program) wronglyReported(reported map[position]bool, variant int) (wrong []disagreement) {
	for _, s := range p.Spots {
		what := s.Name
		if what == "" {
			what = "the launch"
		}
		switch want := s.isReportable(variant); {
		case want && !reported[s.position]:
			wrong = append(wrong, disagreement{s.position, what + " is not reported"})
		case !want && reported[s.position]:
			wrong = append(wrong, disagreement{s.position, what + " is falsely reported"})
		}
	}
	return wrong
}

// rejectionAsHIP compiles a program with only HIP's names declared. That also tells if the warnings missed a use of CUDA's.
func rejectionAsHIP(t *testing.T, converted files) string {
	t.Helper()
	dir := converted.write(t, t.TempDir())
	files{"prelude.h": bindingPrelude + hipPrelude, "hip/hip_runtime.h": "", "cuda_runtime.h": "", generatedHeader: ""}.write(t, dir)
	for variant := range 2 {
		if d := compile(t, dir, variant); len(d.errors) > 0 {
			return d.output
		}
	}
	return ""
}
