package project

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
)

// git runs a command that only reads.
func git(dir, input string, args ...string) (string, error) {
	// A hook's GIT_DIR would make git take dir for the top of the work tree.
	return gitWithout([]string{"GIT_DIR"}, dir, input, args...)
}

// gitInSubmodule also drops what a hook is told of the outer repository's index.
func gitInSubmodule(dir, input string, args ...string) (string, error) {
	return gitWithout([]string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}, dir, input, args...)
}

func gitWithout(variables []string, dir, input string, args ...string) (string, error) {
	command := exec.Command("git", append([]string{"--no-optional-locks"}, args...)...)
	command.Dir, command.Stdin = dir, strings.NewReader(input)
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(variables, name)
	})
	output, err := command.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) && len(exit.Stderr) > 0 {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return string(output), err
}

func splitNUL(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// RepositoryOf returns the top of the git work tree around dir, or "".
func RepositoryOf(dir string) string { return findAbove(dir, ".git") }

// ignoredByGit returns the ignored files and folders below root. A root that is
// itself ignored, or that git cannot speak of, has none.
func ignoredByGit(root string, run func(dir, input string, args ...string) (string, error)) map[string]bool {
	ignored := map[string]bool{}
	if RepositoryOf(root) == "" {
		return ignored
	}
	output, _ := run(root, "", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for _, file := range splitNUL(output) {
		ignored[path.Join(root, file)] = true
	}
	if ignored[root] {
		return nil
	}
	return ignored
}

// Deleted returns the files that a revision has and the work tree lacks.
// Outside a repository, or before its first commit, there are none.
func (t *Tree) Deleted(revision string) (files []string) {
	if RepositoryOf(t.Root) == "" {
		return nil
	}
	output, _ := git(t.Root, "", "diff-index", "-z", "--name-only", "--relative", "--diff-filter=D", "--ignore-submodules", "--end-of-options", revision, "--")
	for _, file := range splitNUL(output) {
		if t.Find(t.Abs(file)) == "" {
			files = append(files, t.Abs(file))
		}
	}
	return files
}

// At returns the tree as a git revision has it. Only the files that differ, and that
// matter, are read from git, and the work tree is not touched.
func (t *Tree) At(revision string, matters func(file string) bool) (*Tree, error) {
	if RepositoryOf(t.Root) == "" {
		return nil, fmt.Errorf("cannot compare with %s: %s is not in a git repository", revision, t.Root)
	}
	id, err := git(t.Root, "", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if err != nil && revision == "HEAD" { // the first commit is being made
		id, err = git(t.Root, "", "hash-object", "-t", "tree", "--stdin")
	}
	if err != nil {
		return nil, fmt.Errorf("git has no revision %q; a shallow clone may need a fetch", revision)
	}
	changes, err := git(t.Root, "", "diff-index", "-z", "--relative", "--ignore-submodules", strings.TrimSpace(id), "--")
	if err != nil {
		return nil, err
	}
	untracked, err := git(t.Root, "", "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	overlay := map[string]*string{}
	for _, file := range splitNUL(untracked) {
		overlay[t.Abs(file)] = nil
	}
	var files, blobs []string
	for fields := splitNUL(changes); len(fields) >= 2; fields = fields[2:] {
		// Each change is ":oldmode newmode oldid newid status" and a path.
		status, file := strings.Fields(fields[0]), t.Abs(fields[1])
		switch {
		case status[0] == ":000000":
			overlay[file] = nil
		case strings.HasPrefix(status[0], ":100") && matters(file):
			files, blobs = append(files, file), append(blobs, status[2])
		}
	}
	contents, err := readBlobs(t.Root, blobs)
	for i := range contents {
		overlay[files[i]] = &contents[i]
	}
	return t.With(overlay), err
}

func readBlobs(dir string, ids []string) (contents []string, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	output, err := git(dir, strings.Join(ids, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	for range ids {
		header, rest, _ := strings.Cut(output, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cat-file: %s", header)
		}
		contents, output = append(contents, rest[:size]), rest[size+1:]
	}
	return contents, nil
}
