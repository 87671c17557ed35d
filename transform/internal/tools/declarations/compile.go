package declarations

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

//go:embed measure.h
var measureHeader string

// outcome is what a compiler makes of a probe.
type outcome struct {
	failure string // the first error; empty if it compiles
	numbers map[aspect]int64
	place   int // of a field: how many of its struct's fields lie before it
}

// batch is probes that one run of a compiler reads.
type batch struct {
	prologue string
	lines    map[int]string // by id
}

var (
	diagnostic = regexp.MustCompile(`^(\S+?)[:(](\d+)(?::\d+)?\)?: (fatal error|catastrophic error|error|warning|note)[^:]*: (.*)`)
	measured   = regexp.MustCompile(`Measured<(\d+), (\d+), (-?\d+)`)
)

const batchFile = "batch.cu"

// compile returns the outcome of each probe of a batch. An error inside a template shows only at its first use,
// and a syntax error may hide the next lines, so after these the probes that are left are compiled again.
func compile(ctx context.Context, command []string, dir string, b batch) (map[int]*outcome, error) {
	outcomes := map[int]*outcome{}
	var ids []int
	for id := range b.lines {
		outcomes[id], ids = &outcome{numbers: map[aspect]int64{}}, append(ids, id)
	}
	slices.Sort(ids)
	for again := true; again && len(ids) > 0; {
		text := b.prologue + "#include \"measure.h\"\n"
		firstLine := 1 + strings.Count(text, "\n")
		var lines []string
		for _, id := range ids {
			lines = append(lines, b.lines[id])
		}
		if err := writeFiles(dir, map[string]string{batchFile: text + strings.Join(lines, "\n") + "\n", "measure.h": measureHeader}); err != nil {
			return nil, err
		}
		output, succeeded, err := run(ctx, dir, append(slices.Clone(command), batchFile))
		if err != nil {
			return nil, err
		}
		failures, inTemplate := failedLines(output, firstLine)
		if !succeeded && len(failures) == 0 && !measured.MatchString(output) {
			return nil, fmt.Errorf("%s fails, and at no probe:\n%s%.2000s", strings.Join(command, " "), b.prologue, output)
		}
		for _, match := range measured.FindAllStringSubmatch(output, -1) {
			id, _ := strconv.Atoi(match[1])
			what, _ := strconv.Atoi(match[2])
			outcomes[id].numbers[aspect(what)], _ = strconv.ParseInt(match[3], 10, 64)
		}
		for line, message := range failures {
			outcomes[ids[min(line-firstLine, len(ids)-1)]].failure = message
		}
		ids, again = slices.DeleteFunc(ids, func(id int) bool { return outcomes[id].failure != "" }), inTemplate
		if n := slices.IndexFunc(ids, func(id int) bool { return len(outcomes[id].numbers) == 0 }); n >= 0 {
			if again = true; len(failures) == 0 {
				return nil, fmt.Errorf("%s says nothing of\n%s", strings.Join(command, " "), b.lines[ids[n]])
			}
		}
	}
	return outcomes, nil
}

// failedLines returns the first error of each line of the batch. One in a header belongs to the line that its notes lead to.
func failedLines(output string, firstLine int) (failures map[int]string, inTemplate bool) {
	failures = map[int]string{}
	unplaced := ""
	for text := range strings.Lines(output) {
		match := diagnostic.FindStringSubmatch(strings.TrimSpace(text))
		if match == nil {
			continue
		}
		if match[3] == "warning" || measured.MatchString(match[4]) {
			unplaced = ""
		} else if match[3] != "note" {
			unplaced = match[4]
		}
		if line, _ := strconv.Atoi(match[2]); unplaced != "" && filepath.Base(match[1]) == batchFile && line >= firstLine {
			if failures[line] == "" {
				failures[line] = unplaced
			}
			inTemplate, unplaced = inTemplate || match[3] == "note", ""
		}
	}
	return failures, inTemplate
}

func run(ctx context.Context, dir string, command []string) (output string, succeeded bool, err error) {
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Dir, process.Env = dir, append(os.Environ(), "LC_ALL=C")
	text, err := process.CombinedOutput()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		return string(text), false, ctx.Err()
	}
	return string(text), err == nil, err
}

func writeFiles(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
