package syntax_test

import (
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/syntax"
)

func TestNeedsConstant(t *testing.T) {
	for statement, want := range map[string]bool{
		"__shared__ int a[2 * @x];": true, "constexpr int a = @x / 2;": true, "static_assert(@x == 32);": true, "switch (a) { case @x: ; }": true,
		"enum { a = @x };": true, "g<int, @x>(a);": true, "if constexpr (@x > 1) {}": true,
		"const int a = @x;": false, "a[@x] = 1;": false, "int a[2] = {@x};": false, "switch (a) { case 1: g(@x); }": false,
		"if (i < @x && j > (k)) {}": false, "if constexpr (a) g(@x);": false, "int a[sizeof(@x)];": false, "for (i = 0; i < @x; ++i) {}": false,
	} {
		if f, i := marked(t, "__device__ void f() { "+statement+" }"); f.NeedsConstant(i) != want {
			t.Errorf("%s: want %t", statement, want)
		}
	}
}

func TestDestinationOf(t *testing.T) {
	for code, want := range map[string]string{
		"void f() { unsigned m = ~(@g(1) & a); }":                           "unsigned",
		"void f(long m) { m = @g(1); }":                                     "long",
		"void f() { h((int)@g(1)); }":                                       "int",
		"void f() { h(static_cast<short>(@g(1))); }":                        "short",
		"void f() { int m = @g(1) != 0; }":                                  "",
		"int f() { " + strings.Repeat("h(0);", 500) + "return @g(1); }":     "int",
		"int f() { " + strings.Repeat("h(0);", 500) + "[] {return @g();};}": "",
	} {
		f, i := marked(t, code)
		if got := spell(f, f.DestinationOf(i).Type); got != want {
			t.Errorf("%.60s: got %q, want %q", code, got, want)
		}
	}
}

func TestSpaceOf(t *testing.T) {
	for code, want := range map[string]syntax.Space{
		"void f() { if (a) { @x; } }": syntax.Host, "struct S { __device__ S() { @x; } };": syntax.Device,
		"void f() { g([] __device__ () { @x; }); }": syntax.Device, "__host__ __device__ void f() { @x; }": syntax.HostAndDevice,
		"MY_INLINE void f() { @x; }": syntax.Unknown, "__device__ void f(); int a = @x;": syntax.Unknown,
		"struct S { int operator()(int) { @x; } };": syntax.Host, "template <class T> S<T>::S() { @x; }": syntax.Host, "S::operator int() { @x; }": syntax.Host,
		"void f(T a = {}) { g(typename A::B{}); @x; };": syntax.Host, "struct S { API __device__ friend int f(S) { @x; } };": syntax.Device,
		"__device__ S::S() : a(@x) {}": syntax.Device, "struct S { __device__ S() try : a{g([] { @x; })} {} catch (...) {} };": syntax.Device,
		"__global__ void k() { struct S { __host__ S() { @x; } }; }": syntax.Host, "__global__ void k() { struct S { MY_INLINE int f() { @x; } }; }": syntax.Unknown,
		"__global__ void k() { struct S { __host__ S() : a{g([] { @x; })} {} }; }": syntax.Host,
		"void f() { SWITCH(a, CASE(b, [] __device__ (int c) { @x; }) CASE(d)); }":  syntax.Device, "void f() { for (; auto a = g(g([] __device__ () { @x; }, b) + 1, c & d); e) ; }": syntax.Device,
		"#if A\n__device__\n#else\ninline\n#endif\nvoid f() { @x; }":                           syntax.Device,
		"template <class T>\n#if A\n__device__ void f() {}\n#else\nvoid f() { @x; }\n#endif\n": syntax.Host,
	} {
		if f, i := marked(t, code); f.SpaceOf(i) != want || f.RunsOnlyOnDevice(i) != (want == syntax.Device) {
			t.Errorf("%s: got %d, want %d", code, f.SpaceOf(i), want)
		}
	}
}
