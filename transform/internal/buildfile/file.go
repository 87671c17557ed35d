package buildfile

import (
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// largestFile bounds the time and the memory of a parse. A larger file is taken for data, and is not checked.
const largestFile = 2 << 20

// file is a build file that is being checked.
type file struct {
	*run
	Report
	*content
	targetLists func() []targetList
	rocmModules []string // the project's modules that it imports only on ROCm
}

// content is the text of a build file, and what is worked out from that alone.
type content struct {
	*source.File
	Language outline.Language
	hints
	script func() *eval.Script
}

// load returns nil for a file that is too large or cannot be read as text.
func load(tree *project.Tree, path string) *content {
	loaded, err := tree.Load(path)
	if err != nil || len(loaded.Text) > largestFile {
		return nil
	}
	return &content{
		File: loaded, Language: outline.LanguageOf(path), hints: findHints(loaded.Text),
		script: sync.OnceValue(func() *eval.Script { return eval.NewScript(outline.Parse(loaded)) }),
	}
}

func (f *file) readSuppressions() {
	// The marker starts with "hip", so the hints have every place where it can be.
	if !slices.ContainsFunc(f.amd, func(at int) bool { return strings.HasPrefix(f.Text[at:], source.SuppressionMarker) }) {
		return
	}
	var comments []source.Span
	for _, comment := range f.script().Comments {
		if strings.Contains(f.Slice(comment), source.SuppressionMarker) {
			comments = append(comments, comment)
		}
	}
	f.Suppressions = source.ReadSuppressions(f.File, comments)
}
