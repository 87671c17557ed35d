package ptx_test

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/tools/ptx"
)

// inFunction wraps statements that set the register d.
func inFunction(statements string) string {
	return fmt.Sprintf(`.global .align 4 .b8 table[4] = {1, 2, 3, 4};
.func (.param .b64 func_retval0) twice(.param .b64 x) { ld.param.u64 a, [x]; add.u64 a, a, a; st.param.u64 [func_retval0+0], a; ret; }
.visible .func test(.param .b64 out) { %s; ld.param.u64 %%rd1, [out]; st.u64 [%%rd1], d; ret; }`, statements)
}

func TestInstructionsGiveWhatTheManualDefines(t *testing.T) {
	for statements, want := range map[string]uint64{
		"add.rn.f32 d, 0f3F800000, 0f33800000":                               0x3f800000, // a tie goes to even
		"add.rp.f32 d, 0f3F800000, 0f00000001":                               0x3f800001,
		"add.rm.f32 d, 0f3F800000, 0fBF800000":                               0x80000000,
		"mul.rz.f32 d, 0f7F7FFFFF, 0f40000000":                               0x7f7fffff,
		"mul.ftz.f32 d, 0f80800000, 0f3F000000":                              0x80000000,
		"sqrt.rm.f64 d, 0d4022000000000000":                                  0x4008000000000000,
		"div.rz.f32 d, 0f3F800000, 0f40400000":                               0x3eaaaaaa,
		"max.f16x2 d, 0x7fff8000, 0x3c000000":                                0x3c000000,
		"add.sat.f16 d, 0x7fff, 0":                                           0,
		"cvt.rni.u32.f16 d, 0x4100":                                          2,
		"cvt.rzi.u16.f32 d, 0f7F800000":                                      0xffff,
		"cvt.rzi.u64.f32 d, 0f7FFFFFFF":                                      1 << 63,
		"cvt.rn.satfinite.e4m3x2.f32 d, 0f7F800000, 0fBF800000":              0x7eb8,
		"set.neu.u32.bf16x2 d, 0x7fff0000, 0x7fff8000":                       0xffff0000,
		"mul.hi.s64 d, -1, 2":                                                1<<64 - 1,
		"add.cc.u32 d, 0xffffffff, 1; addc.u32 d, d, 6":                      7,
		"sub.cc.u32 d, 0, 1; subc.u32 d, 6, 0":                               5,
		"bfe.s32 d, 0x80000000, 28, 8":                                       0xfffffff8,
		"prmt.b32 d, 0x80, 0x11, 0x8104":                                     0xff008011,
		"mov.u32 d, 1; { .reg .u32 d; mov.u32 d, 2; } add.u32 d, d, 4":       5,
		"fns.b32 d, 0xaaaaaaaa, 3, -2":                                       1,
		"{ .reg .b16 l, h; mov.b32 {l, h}, 0x10002; mov.b32 d, {h, l}; }":    0x20001,
		"mov.u64 a, table; ld.global.nc.u16 d, [a+2]":                        0x403,
		"mov.u32 d, 0; $L: add.s32 d, d, 3; setp.ge.s32 p, d, 7; @!p bra $L": 9,
		".param .b64 a; .param .b64 r; st.param.u64 [a], 4; call.uni (r), twice, (a); ld.param.u64 d, [r+0]": 8,
	} {
		module, err := ptx.Parse(inFunction(statements))
		out := make([]byte, 8)
		if err == nil {
			err = module.Call("test", out)
		}
		if got := binary.LittleEndian.Uint64(out); err != nil || got != want {
			t.Errorf("%s gives %#x and %v, want %#x", statements, got, err, want)
		}
	}
}

func TestWhatIsNotUnderstoodIsAnError(t *testing.T) {
	for _, statement := range []string{"shfl.sync.up.b32 d, 1, 2, 3, 4", "add.sat.s32 d, 1, 2", "prmt.b32.f4e d, 1, 2, 3", "mov.u32 d, %tid.x", "add.f32 d, 1.5, d"} {
		if _, err := ptx.Parse(inFunction(statement)); err == nil {
			t.Errorf("%s is accepted", statement)
		}
	}
}
