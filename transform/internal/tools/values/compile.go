package values

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// workshop is a temporary folder in which a probe is built.
type workshop struct {
	ctx    context.Context
	dir    string
	prefix []string // of every command
}

func (w workshop) command(arguments ...string) *exec.Cmd {
	arguments = slices.Concat(w.prefix, arguments)
	command := exec.CommandContext(w.ctx, arguments[0], arguments[1:]...)
	command.Dir = w.dir
	return command
}

// run returns what a command prints, which is also in the error if it fails.
func (w workshop) run(arguments ...string) (string, error) {
	output, err := w.command(arguments...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%.4000s", strings.Join(arguments, " "), err, output)
	}
	return string(output), err
}

func (w workshop) write(name, text string) error {
	return os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600)
}

func (w workshop) read(name string) (string, error) {
	text, err := os.ReadFile(filepath.Join(w.dir, name))
	return string(text), err
}

var (
	placeInCases = regexp.MustCompile(`cases\.cu:(\d+)`)
	caseFunction = regexp.MustCompile(`\bcase_(\d+)\(`)
)

// compileWhatCompiles runs a compiler on a source named cases.cu, and takes out the cases that it rejects until none is left.
func (w workshop) compileWhatCompiles(source string, compiler ...string) (rejected map[int]bool, err error) {
	rejected = map[int]bool{}
	lines := strings.Split(source, "\n")
	reject := func(index int) {
		if function := caseFunction.FindStringSubmatch(lines[index]); function != nil {
			n, _ := strconv.Atoi(function[1]) // only digits
			rejected[n], lines[index] = true, ""
		}
	}
	for i, line := range lines {
		if strings.Contains(line, `asm("`) { // PTX, which only the assembler would refuse
			reject(i)
		}
	}
	for {
		if err := w.write("cases.cu", strings.Join(lines, "\n")); err != nil {
			return nil, err
		}
		messages, err := w.run(compiler...)
		if err == nil {
			return rejected, nil
		}
		before := len(rejected)
		for _, place := range placeInCases.FindAllStringSubmatch(messages, -1) {
			line, _ := strconv.Atoi(place[1]) // only digits
			reject(line - 1)
		}
		if len(rejected) == before {
			return nil, err
		}
	}
}
