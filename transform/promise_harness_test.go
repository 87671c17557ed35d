package transform_test

import (
	"cmp"
	"flag"
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hipshift/hipshift/transform"
)

var (
	promiseSeeds = flag.Uint64("seeds", 0, "run each TestPromise on this many seeds, in place of its usual number")
	firstSeed    = flag.Uint64("first-seed", 0, "the seed that each TestPromise starts with")
)

// promise is a property of generated projects.
type promise struct {
	seeds    uint64
	generate func(*promiseTrial, *projectMaker) files
	// hold judges a project. Its choices must come from the trial, so that they stay the same as the project shrinks.
	hold func(*promiseTrial, files)
	// often has what a trial may note, each with the least percentage of the seeds that must.
	often map[string]uint64
}

// promiseTrial is one try of a promise on one project.
type promiseTrial struct {
	*testing.T
	seed         uint64
	scratch      string
	noted        map[string]bool
	kind, detail string // of the first disagreement
}

// note records that the trial met a case that is not trivial.
func (t *promiseTrial) note(what string, met bool) { t.noted[what] = t.noted[what] || met }

// disagree records a breach of the promise. A project is shrunk as long as the kind stays.
func (t *promiseTrial) disagree(kind, format string, arguments ...any) {
	if t.kind == "" {
		t.kind, t.detail = kind, fmt.Sprintf(format, arguments...)
	}
}

// choose returns a number below n that depends only on the seed and the question.
func (t *promiseTrial) choose(question string, n int) int {
	hash := fnv.New64a()
	fmt.Fprint(hash, question, t.seed, "salt")
	return int(hash.Sum64() >> 24 % uint64(n))
}

// folderWith writes a tree to a new folder.
func (t *promiseTrial) folderWith(tree files) string {
	dir, err := os.MkdirTemp(t.scratch, "")
	must(t.T, err)
	return tree.write(t.T, dir)
}

// change turns one tree on disk into another.
func (t *promiseTrial) change(dir string, before, after files) {
	for _, name := range changedFiles(before, after) {
		if text, exists := after[name]; exists {
			files{name: text}.write(t.T, dir)
		} else {
			must(t.T, os.Remove(filepath.Join(dir, name)))
		}
	}
}

func (t *promiseTrial) check(options transform.CheckOptions) *transform.Result {
	result, err := transform.Check(options)
	must(t.T, err)
	// That is said of a whole check, and of no place: --since repeats it, and a check of some files never has it.
	result.Findings = slices.DeleteFunc(result.Findings, func(f transform.Finding) bool { return f.Rule == "nothing-judged" })
	return result
}

func (t *promiseTrial) git(dir string, arguments ...string) {
	runOutsideTool(t.T, dir, "", "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "maintenance.auto=false"}, arguments...)...)
}

// repositoryWith commits a tree to a new repository.
func (t *promiseTrial) repositoryWith(tree files) string {
	dir := t.folderWith(tree)
	t.git(dir, "init", "-q", "--template=")
	t.git(dir, "add", "-A")
	t.git(dir, "commit", "-q", "--allow-empty", "-m", "before")
	return dir
}

func (p promise) run(t *testing.T) {
	t.Parallel()
	seeds := cmp.Or(*promiseSeeds, p.seeds)
	var mutex sync.Mutex
	noted, failures := map[string]uint64{}, map[string]int{}
	t.Cleanup(func() {
		t.Logf("of %d seeds: %v; disagreements: %v", seeds, noted, failures)
		for what, percent := range p.often {
			if seeds >= p.seeds && noted[what]*100 < percent*seeds {
				t.Errorf("only %d of %d seeds have this, and %d%% must: %s", noted[what], seeds, percent, what)
			}
		}
	})
	for seed := *firstSeed; seed < *firstSeed+seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			tree := p.generate(&promiseTrial{T: t, seed: seed, scratch: t.TempDir()}, newProjectMaker(seed))
			trial := p.try(t, seed, tree)
			mutex.Lock()
			for what, met := range trial.noted {
				if met {
					noted[what]++
				}
			}
			if trial.kind != "" {
				failures[trial.kind]++
			}
			repeats := failures[trial.kind]
			mutex.Unlock()
			const mostShrunk = 2 // of one kind, since shrinking is slow
			if repeats > mostShrunk {
				t.Errorf("%s: %s", trial.kind, trial.detail)
			} else if repeats > 0 {
				tree = shrinkProject(tree, func(smaller files) bool { return p.try(t, seed, smaller).kind == trial.kind })
				t.Errorf("%s: %s\n%s", trial.kind, p.try(t, seed, tree).detail, showProject(tree))
			}
		})
	}
}

func (p promise) try(t *testing.T, seed uint64, tree files) *promiseTrial {
	trial := &promiseTrial{T: t, seed: seed, scratch: t.TempDir(), noted: map[string]bool{}}
	defer os.RemoveAll(trial.scratch)
	p.hold(trial, tree)
	return trial
}

func showProject(tree files) (text string) {
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		if text += "-- " + name + " --\n"; !strings.HasSuffix(name, generatedHeader) {
			text += tree[name]
		}
	}
	return text
}

// shrinkProject takes out files, lines and conditions for as long as the project still fails.
func shrinkProject(tree files, fails func(files) bool) files {
	for shrunk := true; shrunk; {
		shrunk = false
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			if strings.HasSuffix(name, recordName) || strings.HasSuffix(name, generatedHeader) {
				continue // a part of either would be refused
			}
			smaller := maps.Clone(tree)
			if delete(smaller, name); fails(smaller) {
				tree, shrunk = smaller, true
				continue
			}
			for at := 0; at < strings.Count(tree[name], "\n"); at++ {
				for _, text := range shorterTexts(tree[name], at) {
					if smaller[name] = text; fails(smaller) {
						tree, shrunk, at = maps.Clone(smaller), true, at-1
						break
					}
				}
			}
		}
	}
	return tree
}

var groupDirective = regexp.MustCompile(`^[` + onlyBefore + onlyAfter + `]?#(if|el|endif)`)

// shorterTexts returns a text without a line or, if that opens a group, without the group or its directives.
func shorterTexts(text string, at int) []string {
	lines := slices.Collect(strings.Lines(text))
	head, inner, depth := strings.Join(lines[:at], ""), "", 0
	for n := at; n < len(lines); n++ {
		switch directive := groupDirective.FindStringSubmatch(lines[n]); {
		case n == at && directive != nil && directive[1] == "endif":
			return nil
		case n == at && (directive == nil || directive[1] == "el"):
			return []string{head + strings.Join(lines[n+1:], "")}
		case directive != nil && directive[1] == "if":
			if depth++; depth == 1 {
				continue
			}
		case directive != nil && directive[1] == "endif":
			if depth--; depth == 0 {
				tail := strings.Join(lines[n+1:], "")
				return []string{head + tail, head + inner + tail}
			}
		case directive != nil && depth == 1:
			continue
		}
		inner += lines[n]
	}
	return nil
}

// describeFinding has all that a user sees of a finding, but its chain.
func describeFinding(f transform.Finding) string {
	return fmt.Sprintf("%s:%d:%d: %s: %s [%s]", f.Path, f.Line, f.Column, f.Severity, f.Message, f.Rule)
}

func hasFinding(findings []transform.Finding, f transform.Finding, key func(transform.Finding) string) bool {
	return slices.ContainsFunc(findings, func(other transform.Finding) bool { return key(other) == key(f) })
}

// findingsMinus returns the findings of one list whose key no finding of another has.
func findingsMinus(these, those []transform.Finding, key func(transform.Finding) string) []transform.Finding {
	return slices.DeleteFunc(slices.Clone(these), func(f transform.Finding) bool { return hasFinding(those, f, key) })
}

func fingerprintOf(f transform.Finding) string { return f.Fingerprint }

func positionOf(f transform.Finding) string {
	return fmt.Sprint(f.Path, ":", f.Line, ":", f.Column, f.Rule)
}
