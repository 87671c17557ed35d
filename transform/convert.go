package transform

import (
	"fmt"
	"path"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// defaultROCm is what converted code is written for, if the project does not say.
const defaultROCm = ">=6.2"

// Convert works out the HIP form of the files and folders in Paths.
// Its findings are the places that need a person.
// An error means that nothing was converted; a file that cannot be read is a finding.
func Convert(options ConvertOptions) (*Result, error) {
	w, err := openWorkspace(options.Options, options.OutDir)
	if err != nil {
		return nil, err
	}
	selected, err := w.selectFiles()
	if err != nil {
		return nil, err
	}
	c, err := newConversion(w, w.tree, selected, options)
	if err != nil {
		return nil, err
	}
	changes, err := c.mirror(options.OutDir != "")
	if err != nil {
		return nil, err
	}
	result := c.result()
	result.Changes = changes
	return result, nil
}

// ConvertFile converts one file by itself, with what it needs of the generated header inlined.
// The file's includes and hipshift.toml are looked for as usual. If content is not nil, it stands
// in for the file's own, and the path need not exist; "-" is taken for a .cu file in the working directory.
func ConvertFile(options ConvertOptions, file string, content []byte) ([]byte, *Result, error) {
	options.Paths = []string{file}
	w, err := openWorkspace(options.Options, "")
	if err != nil {
		return nil, nil, err
	}
	input, tree := w.paths[0], w.tree
	text := string(content)
	if content != nil {
		tree = tree.With(map[string]*string{input: &text})
	} else if text, err = tree.Read(input); err != nil {
		return nil, nil, err
	}
	if len(text) > source.MaxSize {
		return nil, nil, fmt.Errorf("%s: %w", file, source.ErrTooLarge)
	}
	c, err := newConversion(w, tree, &selection{base: path.Dir(input), files: w.paths, named: w.paths}, options)
	if err != nil {
		return nil, nil, err
	}
	change := c.change(c.graph.File(input), func(parts []compat.Part) string { return compat.Inline(c.width(), parts) })
	if change.Edited() {
		c.summary.Changed++
	}
	converted, err := change.Content()
	result := c.result()
	result.Changes = []*Change{change}
	return converted, result, err
}
