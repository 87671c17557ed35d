package values

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/tools/ptx"
)

// evaluateInCUDA finds the cases in a toolkit's headers, and runs the PTX that nvcc makes of them.
func evaluateInCUDA(ctx context.Context, o options, in inputs) ([]Case, []*Outcome, error) {
	dir, err := newProbeFolder()
	defer os.RemoveAll(dir)
	if err != nil {
		return nil, nil, err
	}
	w := workshop{ctx: ctx, dir: dir, prefix: append(slices.Clip(o.nvcc), "-w", "-std=c++17", "-arch=sm_90")}
	if err := w.write("headers.cu", casesHeading); err != nil {
		return nil, nil, err
	}
	headers, err := w.run("-E", "headers.cu")
	if err != nil {
		return nil, nil, err
	}
	cases := slices.DeleteFunc(append(declaredCases(headers), writtenCases()...), func(c Case) bool { return !o.names.MatchString(c.Name) })
	if len(cases) == 0 {
		return nil, nil, fmt.Errorf("no name matches %q", o.names)
	}
	module, err := compileToPTX(w, cases)
	if err != nil {
		return nil, nil, err
	}
	outcomes := make([]*Outcome, len(cases))
	for n, c := range cases {
		if outcomes[n], err = interpret(module, fmt.Sprint("case_", n), c, in.of(c)); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", c, err)
		}
	}
	return cases, outcomes, nil
}

func compileToPTX(w workshop, cases []Case) (*ptx.Module, error) {
	if err := w.write("cases.cu", casesSource(cases)); err != nil {
		return nil, err
	}
	// No kernel calls the cases. Only relocatable code keeps them.
	if _, err := w.run("-rdc=true", "-ptx", "cases.cu"); err != nil {
		return nil, err
	}
	text, err := w.read("cases.ptx")
	if err != nil {
		return nil, err
	}
	return ptx.Parse(text)
}

func interpret(module *ptx.Module, function string, c Case, arguments []byte) (*Outcome, error) {
	outcome, answer, cell := new(Outcome), make([]byte, c.answerSize()), make([]byte, 8)
	for one := range slices.Chunk(arguments, sizeOf(typesOf(c.Arguments))) {
		if err := module.Call(function, one, answer, cell); err != nil {
			return nil, err
		}
		outcome.add(answer)
	}
	if !outcome.HasDeclaredType {
		return nil, fmt.Errorf("nvcc does not give it the type %s", c.Results[0])
	}
	return outcome, nil
}
