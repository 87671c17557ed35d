package buildfile

import (
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// largestFile bounds the time and the memory of a parse. What is larger is data, not a build file.
const largestFile = 2 << 20

// file is a build file that is being checked.
type file struct {
	*run
	Report
	*content
	targetLists func() []targetList
	amdModules  []string // the project's modules that it imports only on ROCm
}

// content is a build file with what the rules have found out about it.
type content struct {
	*outline.File
	hints
	script func() *script
}

// load returns nil for a file that cannot be read as text; it then builds nothing either.
func load(tree *project.Tree, path string) *content {
	original, err := tree.Load(path)
	if err != nil || len(original.Text) > largestFile {
		return nil
	}
	c := &content{File: outline.NewFile(original)}
	c.hints = findHints(c.Text)
	c.script = sync.OnceValue(func() *script { return newScript(c.File, c.Read()) })
	return c
}

func (f *file) readSuppressions() {
	if !slices.ContainsFunc(f.amd, func(at int) bool { return strings.HasPrefix(f.Text[at:], source.SuppressionMarker) }) {
		return
	}
	var comments []source.Span
	for _, comment := range f.script().Comments {
		if strings.Contains(f.Slice(comment), source.SuppressionMarker) {
			comments = append(comments, f.OriginalSpan(comment))
		}
	}
	f.Suppressions = source.ReadSuppressions(f.Original, comments)
}
