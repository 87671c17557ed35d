package project_test

import (
	"os"
	"reflect"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/project"
)

func TestReadCompileCommands(t *testing.T) {
	root := project.Canonical("", t.TempDir())
	const database = "\xef\xbb\xbf" + `[
		{"directory": "build", "file": "../k.cu", "command": "hipcc '-I../my dir' -isystem /opt/rocm -DA=\"1 2\" -U B -include first.h -c ../k.cu"},
		{"directory": ".", "file": "h.cpp", "arguments": ["c++", "-D", "C"]},
		{"directory": "/elsewhere", "file": "x.cpp", "command": "c++"}]`
	if err := os.WriteFile(root+"/compile_commands.json", []byte(database), 0o600); err != nil {
		t.Fatal(err)
	}
	want := []project.Compilation{
		{Path: root + "/k.cu", IncludeDirs: []string{root + "/my dir"}, Defines: []string{"A=1 2"}, Undefines: []string{"B"}, Includes: []string{root + "/build/first.h"}},
		{Path: root + "/h.cpp", Defines: []string{"C"}},
	}
	if got, err := project.ReadCompileCommands(root, root); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
	if _, err := project.ReadCompileCommands(root, root+"/another"); err == nil {
		t.Error("the database of another checkout is accepted")
	}
}
