package values

import (
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
)

//go:embed probe
var probeFiles embed.FS

// newProbeFolder returns a temporary folder with the C++ that all probes share.
func newProbeFolder() (string, error) {
	dir, err := os.MkdirTemp("", "hipshift-values-")
	if err != nil {
		return "", err
	}
	files, _ := fs.Sub(probeFiles, "probe") // the name is valid
	return dir, os.CopyFS(dir, files)
}

// Outcome is what one platform computes for a case.
type Outcome struct {
	HasDeclaredType bool
	Results         []byte // packed, for each row of arguments
}

// add takes what a case's function writes: whether its type is the declared one, and then its results.
func (o *Outcome) add(answer []byte) {
	o.HasDeclaredType, o.Results = answer[0] == 1, append(o.Results, answer[1:]...)
}

func (c Case) answerSize() int { return 1 + sizeOf(typesOf(c.Results)) }

// runProbe has probe/on_cpu.cpp evaluate the cases, but for those that it lacks, whose outcomes are nil.
func runProbe(program *exec.Cmd, cases []Case, lacks map[int]bool, in inputs) (outcomes []*Outcome, err error) {
	requests, err := program.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := program.StdoutPipe()
	if err != nil {
		return nil, err
	}
	program.Stderr = os.Stderr
	if err := program.Start(); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, requests.Close(), program.Wait()) }()
	outcomes = make([]*Outcome, len(cases))
	for n, c := range cases {
		if lacks[n] {
			continue
		}
		if outcomes[n], err = ask(requests, answers, n, c, in.of(c)); err != nil {
			return nil, fmt.Errorf("%s: %w", c, err)
		}
	}
	return outcomes, nil
}

func ask(requests io.Writer, answers io.Reader, n int, c Case, arguments []byte) (*Outcome, error) {
	size := sizeOf(typesOf(c.Arguments))
	rows := len(arguments) / size
	if err := binary.Write(requests, binary.LittleEndian, []uint32{uint32(n), uint32(rows), uint32(size), uint32(c.answerSize())}); err != nil {
		return nil, err
	}
	if _, err := requests.Write(arguments); err != nil {
		return nil, err
	}
	all, outcome := make([]byte, rows*c.answerSize()), new(Outcome)
	_, err := io.ReadFull(answers, all)
	for answer := range slices.Chunk(all, c.answerSize()) {
		outcome.add(answer)
	}
	return outcome, err
}
