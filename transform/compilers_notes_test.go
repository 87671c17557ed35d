package transform_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform"
)

// compilerNotesFile is where a fixture says what compilers make of it. docs/testing.md has the format.
const compilerNotesFile = "compilers.txt"

// compilerNote is the first two fields of a line "PLACE: SUBJECT: TEXT".
type compilerNote struct{ place, subject string }

type compilerNotes map[compilerNote]string

var (
	noteOnSource  = regexp.MustCompile(`^(\S+): (nvcc flags|(?:nvcc|ROCm (?:7\.2|6\.4|5\.2)) rejects): (\S.*)$`)
	noteOnFinding = regexp.MustCompile(`^(\S+:\d+ [a-z0-9-]+): (cannot tell|false alarm): (\S.*)$`)
)

func parseCompilerNotes(t *testing.T, text string) compilerNotes {
	t.Helper()
	notes := compilerNotes{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		match := noteOnSource.FindStringSubmatch(line)
		if match == nil {
			match = noteOnFinding.FindStringSubmatch(line)
		}
		if match != nil {
			notes[compilerNote{match[1], match[2]}] = match[3]
		} else if line != "" && line[0] != '#' {
			t.Fatalf("%s: cannot read %q", compilerNotesFile, line)
		}
	}
	return notes
}

func readCompilerNotes(t *testing.T, dir string) compilerNotes {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, compilerNotesFile))
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	return parseCompilerNotes(t, string(text))
}

func notedPlace(f transform.Finding) string {
	return f.Path + ":" + strconv.Itoa(f.Line) + " " + f.Rule
}

// onSource turns a rejection that the fixture announces into a skip, and a needless announcement into a failure.
func (notes compilerNotes) onSource(source, compiler string, v verdict) verdict {
	why, noted := notes[compilerNote{source, compiler + " rejects"}]
	switch {
	case !noted:
		return v
	case v.kind == verdictFailed:
		return verdictSkipped.because("%s rejects it: %s", compiler, why)
	default:
		return verdictFailed.because("%s says that %s rejects it, which is not so", compilerNotesFile, compiler)
	}
}

// onFinding does the same for an error that no compiler confirms.
func (notes compilerNotes) onFinding(f transform.Finding, v verdict) verdict {
	for _, subject := range []string{"cannot tell", "false alarm"} {
		if why, noted := notes[compilerNote{notedPlace(f), subject}]; noted && v.kind == verdictFailed {
			return verdictSkipped.because("%s: %s", subject, why)
		} else if noted {
			return verdictFailed.because("%s needlessly says %q: %s", compilerNotesFile, subject, v.why)
		}
	}
	return v
}

func TestNotesForCompilersNameAFileOrAnError(t *testing.T) {
	expectPlaces := func(t *testing.T, notes compilerNotes, tree files, result *transform.Result) {
		places := map[string]bool{}
		for _, f := range errorFindings(result) {
			places[notedPlace(f)] = true
		}
		for note := range notes {
			if _, isFile := tree[note.place]; !isFile && !places[note.place] {
				t.Errorf("%s names %q, which is neither a file nor an error", compilerNotesFile, note.place)
			}
		}
	}
	eachConvertFixture(t, func(t *testing.T, dir string, in files) {
		if notes := readCompilerNotes(t, dir); len(notes) > 0 {
			_, result := convertTree(t, in, transform.ConvertOptions{})
			expectPlaces(t, notes, in, result)
		}
	})
	eachCheckFixture(t, func(t *testing.T, project files) {
		if notes := parseCompilerNotes(t, project[compilerNotesFile]); len(notes) > 0 {
			expectPlaces(t, notes, project, checkedBuild(t, project).result)
		}
	})
}
