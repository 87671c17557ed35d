package transform_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/testtool"
)

// position is a place in a file, as compilers and findings give it.
type position struct {
	Path         string
	Line, Column int
}

func (p position) String() string { return fmt.Sprintf("%s:%d:%d", p.Path, p.Line, p.Column) }

// spot is where a program has a name of the toolkit's, or a launch.
type spot struct {
	position
	Name     string // empty for a launch
	Variants variants
	// Holds is set if clang binds the name to the toolkit's declaration, or if only the device runs the launch.
	Holds bool

	piece *piece
}

// program is a generated program, with what is known of it.
type program struct {
	Files files
	Spots []spot   // in the order of each file
	Forms []string // those of the grammar that it has

	extents []extent
}

// extent is the text of a piece that has a fallback.
type extent struct {
	first, last position
	piece       *piece
}

var toolkitName = regexp.MustCompile(`\b(` + strings.Join(slices.Sorted(maps.Keys(hipSpellings)), "|") + `)\b`)

func render(pieces map[string]*piece) *program {
	p := &program{Files: files{}}
	for _, path := range slices.Sorted(maps.Keys(pieces)) {
		w := &writer{program: p, at: position{path, 1, 1}}
		w.write(pieces[path], bothVariants)
		p.Files[path] = w.text.String()
	}
	return p
}

type writer struct {
	*program
	text strings.Builder
	at   position
}

func (w *writer) write(p *piece, reading variants) {
	first := w.at
	if p.variants != 0 {
		reading &= p.variants
	}
	if p.form != "" {
		w.Forms = append(w.Forms, p.form)
	}
	if p.space != noSpace {
		w.Spots = append(w.Spots, spot{position: w.at, Variants: reading, Holds: p.space == onlyDevice})
	}
	for _, match := range toolkitName.FindAllStringIndex(p.text, -1) { // a piece with a name has one line
		w.Spots = append(w.Spots, spot{position: position{w.at.Path, w.at.Line, w.at.Column + match[0]}, Name: p.text[match[0]:match[1]], Variants: reading, piece: p})
	}
	w.text.WriteString(p.text)
	if lines := strings.Count(p.text, "\n"); lines > 0 {
		w.at.Line, w.at.Column = w.at.Line+lines, len(p.text)-strings.LastIndex(p.text, "\n")
	} else {
		w.at.Column += len(p.text)
	}
	for _, part := range p.parts {
		w.write(part, reading)
	}
	if p.fallback != nil {
		w.extents = append(w.extents, extent{first, w.at, p})
	}
}

// replaceAround gives the smallest pieces around some places their fallback.
func (p *program) replaceAround(t *testing.T, places []position) {
	t.Helper()
	before := func(a, b position) bool { return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column }
	replaced := false
	for _, at := range places {
		// A piece is listed after its parts.
		n := slices.IndexFunc(p.extents, func(e extent) bool { return e.first.Path == at.Path && !before(at, e.first) && before(at, e.last) })
		if n >= 0 && p.extents[n].piece.fallback != nil {
			p.extents[n].piece.replaceWithFallback()
			replaced = true
		}
	}
	if !replaced {
		t.Fatalf("no piece can be replaced at %v in\n%v", places, p.Files)
	}
}

// diagnosis is what clang says of a program.
type diagnosis struct {
	output     string
	errors     []position
	deprecated map[position]bool
}

// diagnostic also matches the place that clang names when some wrong code makes it crash.
var diagnostic = regexp.MustCompile(`(?m)^(?:\d+\.\t)?([^:\n]+):(\d+):(\d+): (error|warning|note|current parser token)`)

// compile runs clang's front end on a program in a folder, which must have a prelude.h.
func compile(t *testing.T, dir string, variant int) diagnosis {
	t.Helper()
	output, ok := testtool.Run(t, dir, testtool.Need(t, "clang++-19", "clang++-19"), "-x", "hip", "--cuda-host-only", "-nogpuinc", "-nogpulib", "-std=c++17",
		"-fsyntax-only", "-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking", "-Wno-everything", "-Wdeprecated-declarations", "-Werror=vla",
		"-I.", "-include", "prelude.h", fmt.Sprint("-DVARIANT=", variant), mainFile)
	d := diagnosis{output: output, deprecated: map[position]bool{}}
	inPrelude := false // an error there is told again by a note, at the place in the program that led to it
	for _, match := range diagnostic.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[2])
		column, _ := strconv.Atoi(match[3])
		switch at, kind := (position{filepath.Clean(match[1]), line, column}), match[4]; {
		case kind == "warning":
			d.deprecated[at] = true
		case kind == "error" && at.Path == "prelude.h":
			inPrelude = true
		case kind == "error" || kind == "current parser token" || inPrelude && at.Path != "prelude.h":
			d.errors, inPrelude = append(d.errors, at), false
		}
	}
	if !ok && len(d.errors) == 0 {
		t.Skipf("clang fails without a place:\n%s", output)
	}
	return d
}

// validProgram generates a program, and takes out what clang rejects, and the uses that the two variants bind differently.
func validProgram(t *testing.T, seed uint64) *program {
	t.Helper()
	pieces, dir := generateProgram(seed), t.TempDir()
	files{"prelude.h": bindingPrelude + cudaPrelude, "cuda_runtime.h": ""}.write(t, dir)
	for {
		p := render(pieces)
		p.Files.write(t, dir)
		var diagnoses [2]diagnosis
		if diagnoses[0] = compile(t, dir, 0); len(diagnoses[0].errors) == 0 {
			diagnoses[1] = compile(t, dir, 1)
		}
		unfit := slices.Concat(diagnoses[0].errors, diagnoses[1].errors)
		if len(unfit) == 0 {
			unfit = p.bind(diagnoses)
		}
		if len(unfit) == 0 {
			return p
		}
		p.replaceAround(t, unfit)
	}
}

// bind notes which names clang took for the toolkit's, and returns those that it did in only one variant.
func (p *program) bind(diagnoses [2]diagnosis) (varying []position) {
	toolkits := map[*piece]variants{}
	for _, s := range p.Spots {
		for variant, d := range diagnoses {
			if d.deprecated[s.position] {
				toolkits[s.piece] |= onlyVariant(variant)
			}
		}
	}
	for n, s := range p.Spots {
		if s.Name == "" {
			continue
		}
		p.Spots[n].Holds = toolkits[s.piece] != 0
		if p.Spots[n].Holds && toolkits[s.piece] != s.Variants {
			varying = append(varying, s.position)
		}
	}
	return varying
}
