package project

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/rules/tomlfile"
)

func recordOf(t *testing.T, files map[string]History) (*Record, string) {
	t.Helper()
	rocm, err := rules.ParseRange(">=6.2")
	if err != nil {
		t.Fatal(err)
	}
	record := &Record{ROCm: rocm, Warp: WarpNative, Files: files}
	text, err := record.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return record, text
}

func TestRecordOfAnyLengthOpens(t *testing.T) {
	files := map[string]History{"it's \"odd\"\n.hip": {Renamed: true, OwnGroups: true, NoAliases: []string{"cudaFree hipError_t"}, Conditions: map[string][]string{`'a' == X`: {"", `'\''`}}}}
	for n := range 3 * tomlfile.MaxLines {
		files[fmt.Sprint("src/k", n, ".h")] = History{Conditions: map[string][]string{"defined __HIPCC__": {"defined __CUDACC__"}}}
	}
	want, text := recordOf(t, files)
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		if got, err := decodeRecord(RecordName, saved); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("it reads back differently: %v", err)
		}
	}
	if _, err := decodeRecord(RecordName, strings.Replace(text, "'native'", "'64'", 1)); err == nil {
		t.Error("a long record may have any width")
	}
}

func TestRecordLeavesOutWhatTOMLCannotHold(t *testing.T) {
	_, text := recordOf(t, map[string]History{"caf\xe9.hip": {Renamed: true}, "a.hip": {Renamed: true}, "plain.h": {}})
	if got, err := decodeRecord(RecordName, text); err != nil || len(got.Files) != 1 || !got.Files["a.hip"].Renamed {
		t.Errorf("%v from\n%s", err, text)
	}
}
