package transform_test

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform"
)

func convertIn(dir string, paths ...string) transform.ConvertOptions {
	return transform.ConvertOptions{Options: transform.Options{Dir: dir, Paths: paths}}
}

// convert returns a result, and what it writes, by the paths that it has in place.
func (t *promiseTrial) convert(options transform.ConvertOptions) (*transform.Result, files) {
	result, err := transform.Convert(options)
	if err != nil {
		t.disagree("it refuses", "convert %v: %v", options.Paths, err)
		return &transform.Result{}, files{}
	}
	written := files{}
	for _, change := range slices.Concat(result.Records, result.Changes) {
		content, err := change.Content()
		must(t.T, err)
		written[change.NewPath] = string(content)
	}
	return result, written
}

// convertInPlace writes a conversion over the tree that is in its folder, and returns the new tree.
func (t *promiseTrial) convertInPlace(tree files, options transform.ConvertOptions) (*transform.Result, files) {
	result, written := t.convert(options)
	converted := maps.Clone(tree)
	for _, change := range result.Changes {
		delete(converted, change.Path)
	}
	maps.Copy(converted, written)
	t.change(options.Dir, tree, converted)
	return result, converted
}

func TestPromiseCheckAgreesWithConvert(t *testing.T) {
	promise{
		seeds: 150, hold: holdCheckWithConvert,
		generate: func(_ *promiseTrial, m *projectMaker) files {
			tree := m.code()
			tree[configName] = m.settings()
			return tree
		},
		often: map[string]uint64{"a finding of both": 40, "a finding of both in a header": 20, "a finding in code that may not be read": 10},
	}.run(t)
}

func holdCheckWithConvert(t *promiseTrial, tree files) {
	tree = maps.Clone(tree)
	tree[configName] += `converter = "hipshift"` + "\n" + allSources
	dir := t.folderWith(tree)
	converted, _ := t.convert(convertIn(dir))
	options := checkIn(dir)
	options.ROCm = converted.Summary.ROCm
	// Conversion does not ask whether a suppression is needed.
	checked := slices.DeleteFunc(t.check(options).Findings, func(f transform.Finding) bool { return f.Rule == "unused-suppression" })
	key := func(f transform.Finding) string { return positionOf(f) + string(f.Severity) + bareMessage(f) + f.Help }
	for _, f := range findingsMinus(checked, converted.Findings, key) {
		if !isFoldedInto(converted.Findings, f) {
			t.disagree("convert lacks "+f.Rule, "%s", describeFinding(f))
		}
	}
	for _, f := range findingsMinus(converted.Findings, checked, key) {
		if t.note("a finding in code that may not be read", true); t.isSurelyRead(tree, f, options.ROCm) {
			t.disagree("check lacks "+f.Rule, "%s", describeFinding(f))
		}
	}
	t.note("a finding of both", len(checked) > 0)
	t.note("a finding of both in a header", slices.ContainsFunc(checked, func(f transform.Finding) bool { return len(f.Chain) > 1 }))
}

// isFoldedInto reports whether some findings may count one among the "more in this file" of an earlier line.
func isFoldedInto(findings []transform.Finding, f transform.Finding) bool {
	return slices.ContainsFunc(findings, func(first transform.Finding) bool {
		return stemOf(first.Path) == stemOf(f.Path) && first.Rule == f.Rule && first.Message != bareMessage(first)
	})
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func TestPromiseErrorsOfConvertStay(t *testing.T) {
	promise{
		seeds: 150, hold: holdErrorsStay, generate: projectToConvert,
		often: map[string]uint64{"an error that stays": 25, "an error in a header": 12, "an error on a line that moved": 15},
	}.run(t)
}

func projectToConvert(_ *promiseTrial, m *projectMaker) files {
	tree := m.code()
	if m.oneIn(2) {
		tree[configName] = m.pick("", `converter = "hipshift"`+"\n") + m.pick("", allSources) + m.settings()
	}
	return tree
}

// conversionOf returns options that the trial chooses.
func (t *promiseTrial) conversionOf(tree files, dir string) (options transform.ConvertOptions, flags string) {
	options = convertIn(dir)
	if options.RenameToHIP = t.choose("rename", 2) == 0; options.RenameToHIP {
		flags += " --rename hip"
	}
	if t.choose("warp", 3) == 0 && !strings.Contains(tree[configName], "warp") {
		options.Warp, flags = "native", flags+" --warp native"
	}
	if t.choose("rocm", 4) == 0 {
		if options.ROCm = ">=6.4"; strings.Contains(tree[configName], "rocm") {
			options.ROCm = ""
		} else {
			flags += " --rocm >=6.4"
		}
	}
	return options, flags
}

var numberOfLine = regexp.MustCompile(`line \d+$`)

// withLineNumbers ends each line with its number, so that it can be found after a conversion.
// It spares includes of the toolkit, since one with a comment is not removed when it becomes a repetition.
func withLineNumbers(tree files) files {
	tagged := maps.Clone(tree)
	for name, text := range tree {
		if name == configName {
			continue
		}
		lines := strings.Split(text, "\n")
		for n, line := range lines[:len(lines)-1] {
			if !strings.HasPrefix(line, "#include <c") {
				lines[n] += fmt.Sprint(" // line ", n+1)
			}
		}
		tagged[name] = strings.Join(lines, "\n")
	}
	return tagged
}

func errorsOf(result *transform.Result) []transform.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f transform.Finding) bool { return f.Severity != transform.SeverityError })
}

func taggedPlace(f transform.Finding) string {
	return stemOf(f.Path) + numberOfLine.FindString(f.Excerpt) + f.Rule
}

func holdErrorsStay(t *promiseTrial, tree files) {
	tree = withLineNumbers(tree)
	dir := t.folderWith(tree)
	options, flags := t.conversionOf(tree, dir)
	var first *transform.Result
	if t.choose("out", 2) == 0 {
		var written files
		options.OutDir, flags = "hip", flags+" --out hip"
		first, written = t.convert(options)
		written[transform.ManifestName] = manifestOf(slices.Sorted(maps.Keys(written))...)
		dir = written.write(t.T, filepath.Join(dir, "hip"))
	} else {
		first, _ = t.convertInPlace(tree, options)
	}
	if first.Summary.Changed == 0 {
		return // there is no converted code, and so no record of the flags
	}
	left := errorsOf(first)

	second, _ := t.convert(convertIn(dir))
	for _, f := range findingsMinus(left, errorsOf(second), taggedPlace) {
		t.disagree("a second convert lacks "+f.Rule, "convert%s: %s", flags, describeFinding(f))
	}
	for _, f := range findingsMinus(errorsOf(second), left, taggedPlace) {
		t.disagree("a second convert adds "+f.Rule, "convert%s: %s", flags, describeFinding(f))
	}

	if t.choose("no converter", 3) == 0 { // as the build of converted code has
		files{configName: `converter = "none"` + "\n" + strings.ReplaceAll(tree[configName], `converter = "hipshift"`, "")}.write(t.T, dir)
		flags += `, then converter = "none"`
	}
	checked := errorsOf(t.check(checkIn(dir)))
	for _, f := range findingsMinus(left, checked, taggedPlace) {
		if t.isSurelyRead(tree, f, first.Summary.ROCm) {
			t.disagree("check lacks "+f.Rule, "convert%s: %s", flags, describeFinding(f))
		}
	}
	for _, f := range findingsMinus(checked, left, taggedPlace) {
		if !isFoldedInto(left, f) {
			t.disagree("check adds "+f.Rule, "convert%s: %s", flags, describeFinding(f))
		}
	}
	for _, f := range checked {
		t.note("an error that stays", true)
		t.note("an error in a header", len(f.Chain) > 1)
		t.note("an error on a line that moved", !strings.HasSuffix(f.Excerpt, fmt.Sprint("line ", f.Line)))
	}
}

func TestPromiseRunsInPartsGiveTheSameBytes(t *testing.T) {
	promise{
		seeds: 120, hold: holdSameBytes, generate: projectToConvert,
		often: map[string]uint64{"a stop between two edits": 40, "the generated header": 20, "a converted condition": 15},
	}.run(t)
}

const recordName = ".hipshift-converted.toml"

func holdSameBytes(t *promiseTrial, tree files) {
	options, flags := t.conversionOf(tree, t.folderWith(tree))
	result, want := t.convertInPlace(tree, options)
	t.note("the generated header", want[generatedHeader] != "")
	t.note("a converted condition", strings.Contains(want[recordName], "conditions"))
	compare := func(way string, got files, steps []string) {
		for _, name := range changedFiles(got, want) {
			what := "code"
			if name == recordName || name == generatedHeader {
				what = name
			}
			t.disagree(way+": "+what+" differs", "convert%s, after %v: %s is\n%.1000s\nand after one run\n%.1000s", flags, steps, name, got[name], want[name])
		}
	}
	_, again := t.convertInPlace(want, options)
	compare("a second run", again, nil)

	stopped, done := t.stoppedRun(tree, want, result)
	options.Dir = t.folderWith(stopped)
	_, repeated := t.convertInPlace(stopped, options)
	compare("a repeated run", repeated, done)

	// A file that no source includes is converted whatever its extension if it is named, so it must not be.
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(name string) bool {
		return !slices.ContainsFunc(result.Changes, func(change *transform.Change) bool { return change.Path == name && change.Source })
	})
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(t.choose("place of "+a, 100), t.choose("place of "+b, 100)) })
	options.Dir = t.folderWith(tree)
	for _, name := range names {
		options.Paths = []string{name}
		_, tree = t.convertInPlace(tree, options)
	}
	compare("file by file", tree, names)
}

// stoppedRun returns a tree in which a conversion has written its own files and some of the others, and the names of those.
func (t *promiseTrial) stoppedRun(tree, want files, result *transform.Result) (stopped files, done []string) {
	stopped, pending := maps.Clone(tree), 0
	for _, change := range slices.Concat(result.Records, result.Changes) {
		switch {
		case change.Path == "":
			stopped[change.NewPath] = want[change.NewPath]
		case !change.Edited() && change.Path == change.NewPath:
		case t.choose("done: "+change.Path, 2) == 0:
			pending++
		case t.choose("renamed: "+change.Path, 2) == 0:
			stopped[change.Path], done = want[change.NewPath], append(done, change.Path)
		default:
			delete(stopped, change.Path)
			stopped[change.NewPath], done = want[change.NewPath], append(done, change.NewPath)
		}
	}
	t.note("a stop between two edits", pending > 0 && len(done) > 0)
	return stopped, done
}
