package transform_test

// bindingGrammar has the forms that programs are made of. In a form,
//
//	$Name  is one of the forms of that name, or else something that generator.special makes;
//	@a     is a name of the project's, the same throughout the form;
//	$v, $f and $t declare a value, a function and a type, often with a name of the toolkit's;
//	$V, $F and $T use such a name, whatever it means there.
//
// Clang says nothing of deprecated names in an alias template, so the only form of one has no use of the toolkit's.
// It also reads `int (*f)(), A<f>` ahead, before f is declared, so such parameters start with const.
// The forms need not fit together: what clang rejects is replaced with the fallback.
// The first form of each rule must not lead back to the rule.
var bindingGrammar = map[string]grammarRule{
	"Type": {"int", []string{
		"$T", "$T", "::$T", "$T *", "const $T *", "Box<$T>", "Box<Box<$T>>", "Box<::$T>", "const decltype($V)", "Array<$Constant>", "$OwnType",
	}},
	"Constant": {"1", []string{
		"$V", "$V", "::$V", "sizeof($V)", "sizeof($Type)", "sizeof($F(0))", "2 * $V", "(1 > ::$V)", "Array<$V>::size",
	}},
	"Value": {"0", []string{
		"$V", "$V", "$V", "$F(0)", "$F(0)", "::$V", "::$F(0)", "$OwnValue", "$OwnFunction(0)", "int(sizeof($Type))",
		"plain * $V", "plain & $V", "plain && $V", "plain < $V", "plain > $V", "-$V", "(int)$V", "int($V)", "int{$V}", "(plain ? $V : $V)",
		"(plain < $V && plain > ($V))", "take(plain * $V, $Value)", "take($Value, plain & $V)", "take(($T *)0, 0)", "take($T(), 0)",
		"take(static_cast<$T *>(0), new $T)", "table[$Value]", "Pair{$V, $V}.first", "$Value + $Value", "($Launch, 0)", "take($Lambda, $V)", "take($Lambda, $Value)",
	}},
	"Quiet": {"0", []string{"$Nowhere$Value"}}, // where no function's qualifiers tell the space
	"Lambda": {"0", []string{
		"[&] $LambdaSpace () { return $V; }",
		"[=] $LambdaSpace ($Parameters) $Body",
		"[&] $LambdaSpace $Body",
		"[&](auto $v, auto &&$v)$Dependent mutable noexcept -> int $Body",
		"[&](auto... $v)$Dependent -> decltype(take($V, 0)) $Body",
		"[&, $v = $Value] $LambdaSpace ($Parameters) $Body",
		"[$v = $Value, &$v = plain, $v{$Value}, $v($Value)] $Body",
		"[$v = $Value]() mutable -> int $Body",
		"[&](int $v) NOEXCEPT $Body",
		"[&](int $v) -> int $Body($Value)",
	}},
	"Parameter": {"int", []string{
		"int $v", "int $v", "const int $v", "unsigned long $v", "Int $v", "Int &$v", "const Int &$v", "Int &&$v", "Int const $v", "lib::Int $v",
		"Box<int>::type $v", "Alias<int> $v", "Alias<Alias<int>> &$v", "decltype(plain) $v", "int $v UNUSED", "UNUSED Int $v", "[[maybe_unused]] int $v",
		"int $v [[maybe_unused]]", "int *__restrict__ $v", "Int *const $v", "Int *$v", "int $v[2]", "const int (&$v)[1 + $Constant]", "struct Pair *$v", "int Pair::*$v",
		"const int (*$f)(long)", "const int (*$f)(int $v, Int $v)", "int $f(long $v)", "Function $f", "Function *$f", "$Type @a", "$Type", "$T &@a", "$T *$v", "Array<sizeof($V)> *",
	}},
	"Parameters": {"", []string{
		"$Parameter", "$Parameter", "$Parameter, $Parameter", "$Parameter, $Parameter, $Parameter", "",
		"$Parameter, int $v = $Constant", "int @a = $Quiet, Int $v = $Constant", "$Parameter, ...", "Int &$v, Pair $v = {}",
		"$Parameter,$Ifint $v$Elselong $Again$Endif", "$Parameter$If, $Type$Endif", "$IfInt &$v,$Elseint *$Again,$Endif$Parameter",
	}},
	"TemplateParameter": {"int", []string{
		"int $v", "Int $v", "auto $v", "unsigned $v = $Constant", "typename $t", "class $t", "class $t = $Type", "typename $t = $T", "int $v = $V", "$T *@a",
		"int (*$f)(long)", "Function *$f", "typename Box<int>::type $v", "template <class $t, int $v> class @a", "template <class> class $t", "template <class> typename $t = Box",
		"int... $v", "class... $t",
	}},
	"Template": {"template <class>", []string{
		"template <$TemplateParameter>", "template <$TemplateParameter, $TemplateParameter>",
	}},
	"Body":  {"{ return 0; }", []string{"{\n$Enter$Statements\nreturn $Value;\n}"}},
	"Block": {"{}", []string{"{\n$Enter$Statements\n}"}},
	"Statements": {"", []string{
		"$Use", "$Statement", "$Statement\n$Use", "$Use\n$Statement\n$Use", "$Statement\n$Statement\n$Use", "$Local\n$Statement\n$Use",
	}},
	"Use": {";", []string{
		"plain = $Value;", "take($V, $F(0));", "take($V, sizeof($T));", "$F(0);", "$T @a;", "$T *@a = 0;", "const $T &@a = {};", "(void)$V;", "$Launch;", "$Launch;", "$Launch;",
		"Pair @a{$V, $Value};", "Number @a(plain * $V);", "Number @a($V);", "int @a[] = {$V, $V};", "int @a = 0, @b = $V;", "plain = 1, take($V, 0);",
		"CHECK($F(0));", "plain *= $V;",
	}},
	"Variable": {"int @a = 0", []string{
		"int $v = $Value", "const int $v = 1", "auto $v = $Value", "Int $v{$Value}", "const Int &$v = $Value", "Int &$v = plain", "Alias<int> $v = $Value",
		"int (*$f)(long) = 0", "Function *$f = 0", "auto &&$v = $Value",
	}},
	"Local": {";", []string{
		"$Variable;", "$Variable;", "int $v;", "Int $v;", "Int $v(1);", "Int $v(plain);", "int $v($V);", "Number $v(plain * $V);", "int ($v);", "Int *$v;", "Int **$v, *$v;",
		"static constexpr int $v = $Constant;", "int @a = $V, $v = $V, @b = $V;", "int @a[] = {1}, $v, @b = $V;", "int $v[1 + sizeof($V)];",
		"__shared__ int $v;", "UNUSED const Int $v = 1;", "Int $v UNUSED = 1;", "ALIGNED(8) int $v;", "alignas(8) Int $v;", "decltype($V) $v = {};", "$T $v;",
		"auto [$v, $v] = Pair{$V, $V};", "const auto &[@a, $v] = pair;", "auto [$v, @a]{pair};", "auto $f = [&](long $v) $Body;",
		"struct { int $v; } $v;", "union { int $v; long $v; };", "$Shared", "$Shared", "$Shared", "$Using", "$Using", "using namespace $Namespace;", "$NamespaceAlias",
		"$Ifint $v = 1;$Elselong $Again = 2;$Endif", "{$If$Local\n$Use$Else$Use$Endif}", "\n#if 0\nint $Dead;\n#endif\n",
	}},
	"Substatement": {";", []string{"$Use", "$Block", "$Block", "$Control"}},
	"Statement":    {";", []string{"$Use", "TRACE $F(0);", "$Local", "$Local", "$Block", "$Control", "$Control", "$Control"}},
	"Control": {";", []string{
		"if ($V) $Use",
		"if ($Variable) $Substatement",
		"if ($Variable) $Substatement\nelse $Substatement",
		"if ($Variable; $Value) $Substatement\nelse if ($Variable) $Substatement\nelse $Substatement",
		"if ($Value) $Substatement\nelse if ($Variable; $Variable) $Substatement\nelse if ($Value) $Block\nelse $Substatement",
		"if (plain * $V) $Substatement\nelse if (plain & $V) $Substatement",
		"if constexpr (constexpr int $v = 1; $Constant) $Substatement\nelse $Substatement",
		"if (auto [$v, $v] = pair; $V) $Substatement\nelse $Substatement",
		"if (int @a = $V, $v = $V; $V) $Substatement",
		"if (typedef int $t; sizeof($T)) $Substatement",
		"if ($Variable) do $Substatement while ($V);\nelse $Use",
		"if ($Variable) try $Block catch (...) $Block\nelse $Use",
		"switch (int $v = $Value) {\ncase $Constant: $Use\ndefault: $Statement\n}",
		"switch ($Variable; int($V)) {\ncase 1: $Block\ndefault: int $v; $Use\n}",
		"while ($Variable) $Substatement",
		"while (plain && $V) $Substatement",
		"do $Substatement while ($Value);",
		"for ($Variable; $Value; $Value) $Substatement",
		"for (int @a = $V, $v = $V; $Variable; $V) $Substatement",
		"for (plain = $V; plain < $V; plain += $V) $Substatement",
		"for (int $v : {int($V), 1}) $Substatement",
		"for (const Int &$v : tables[$V]) $Substatement",
		"for (auto &[$v, $v] : pairs) $Substatement",
		"\n#pragma unroll\nfor (int $v = 0; $V < 1;)\n#pragma unroll\nfor (;;) $Substatement",
		"try $Block catch (int $v) $Block catch (const Number &$v) $Block catch ($T *) $Block",
		"FOR_EACH(@a, $V) $Block",
		"FOR_EACH(@a, plain * $V) $Use",
		"for ($Variable;;) FOR_EACH(@a, $V) $Substatement",
		"FOR_EACH(@a, 2) for ($Variable;;) $Substatement",
		"{ int $v = 0; take([&, $Again] $Body, [$Again] $LambdaSpace () $Body); }",
		"{ if ($V) $Variable;\nelse $Variable;\nfor (;;) $Variable;\n$Use }",
		"FOREVER $Block",
		"if ($Variable) FOREVER $Block\nelse $Use",
		"{ if ($V) goto $v;\n$Again: $Use }",
		"{ take($V, 0); $v: $Local\n$Use }",
		"$Iffor (int $v = 0;;) {$Elsewhile (int $Again = 1) {$Endif$Statements\n}",
		"$Ifif (int $v = 0)$Elseif (long $Again = 1)$Endif$Block",
		"for (int $v = 0;;)$If$Block$Else$Block$Endif",
	}},

	// Shared is what a block, a class and a namespace may all hold.
	"Shared": {";", []string{
		"typedef int $t;", "typedef $Type *$t;", "using $t = Box<$Type>;", "typedef int @a, *$t;", "typedef int (*$t)(int $v);", "typedef int $t[1 + $Constant];",
		"typedef struct { int $v; } $t;", "struct $t { $T *@a; };", "struct $t; $T *@a();", "enum $t { @a = sizeof($V) };", "enum class $t : int;", "union $t { int @a; };",
		"struct $t final : Pair { $Again(); ~$Again(); };",
		"enum { $v = $Constant };", "enum { @a = $Constant, $v, @b = $Constant, $v = $Constant, };", "enum @e : long { $v, @a = $V };", "enum : int { $v };", "typedef enum { $v } @e;",
		"enum class @e { @a = $Constant, $v = 7, @b = int($V) };", "enum struct @e : int { $v }; static_assert(sizeof(@e::$Again), \"\");",
		"enum class $t { $Enumerator }; static_assert(sizeof($Again::$Enumerator), \"\");",
		"enum { @a,$If$v = 1,$Else$Again = 2,$Endif@b = $V };",
		"static_assert(sizeof($V) + sizeof($Type), \"\");",
		"$Class", "$Class", "$Class", "$Class", "$Class", "$ClassAlias",
	}},
	"Bases": {"", []string{
		"", ": $Base", ": $Base", ": public $Base", ": Plain, public virtual $Base", ": $Base, $Base", ": Box<$T>", ": Array<$Constant>, $Base", "$If: $Base$Else: public $Again$Endif",
	}},
	"Class": {";", []string{
		"struct $NewClass {$Inside int $v; };",
		"struct $NewClass $Bases {$Inside\n$Members\n};",
		"struct $NewClass $Bases {$Inside\n$Members\n$Members\n};",
		"class API $NewClass $Bases {$Inside\npublic:\n$Members\n};",
		"struct ALIGNED(8) $NewClass $Bases {$Inside\n$Members\n};",
		"struct alignas(8) $NewClass final $Bases {$Inside\n$Members\n};",
		"typedef struct $NewClass $Bases {$Inside\n$Members\n} @a;",
		"struct $Bases {$Unnamed\n$Members\n} @a;",
		"$Ifstruct $NewClass {$Elseclass $Self { public:$Endif$Inside$Members\n};",
	}},
	"Members": {"", []string{"$Field", "$Member\n$Member", "$Method\n$Field", "$Field\n$Member\n$Method", "$Method", "$Method\n$Member"}},
	"Field": {"", []string{
		"int $v;", "static const int $v = 1;", "static constexpr Int $v = $Constant;", "int $v = $Quiet;", "Int $v{$Quiet};", "int @a, $v;", "unsigned $v : 4;", "Int $v : 2, $v : 2;",
		"mutable Int *$v;", "static int $f(long $v);", "API static Int $f(long);", "virtual int $f(long) const = 0;", "int (*$f)(long $v);", "$Space static int $f(long $v) $Body",
		"enum { $v };", "typedef int $t;", "using $t = int;", "union { int $v; long $v; };", "union { struct { int $v; }; long @a; };", "struct { int $v; } @a;", "$T $v;",
		"public: Int $v;", "$Ifint $v;$Elselong $Again;$Endif",
	}},
	"Member": {"", []string{
		"$Field", "$Field", "$Method", "$Method", "$Shared", "$Shared", "$Type @a;", "int @a = $Quiet;", "int @a[1 + $Constant];", "int @a : 1 + sizeof($V);",
		"static const int @a = $Constant;", "$Using", "$ClassTemplate", "$Later", "$Later",
	}},
	"Method": {"", []string{
		"$Space int @m() { return $V + $F(0) + sizeof($T); }",
		"$Space int @m($Parameters) $Body",
		"$Space static int @m($Parameters) $Body",
		"$Space auto @m($Parameters) const & noexcept(sizeof($V) > 0) -> decltype(int($V)) $Body",
		"$Space Int @m($Parameters) const NOEXCEPT $Body",
		"$Template$Dependent $Space int @m($Parameters) $Body",
		"$Type @m($Parameters);",
		"int @a, @b;\n$Space $Self(Tag<$Number>, $Parameter) : @a($Value), @b($Value) $Block",
		"int @a, @b;\n$Space explicit $Self(Tag<$Number>, $Parameter) noexcept : @a{$Value}, @b{$Value} $Block",
		"int @a, @b;\n$Space $Self(Tag<$Number>, int $v) try : @a{$Value}, @b($Value) $Block catch (int $v) $Block",
		"int @a, @b;\n$Space $Self(Tag<$Number>, int $v) : @a($V)$If, @b($V)$Else, @b{$V}$Endif$Block",
		"int $v;\n$Space $Self(Tag<$Number>, Int &$Again) : $Again($Again) { this->$Again = $V; }",
		"$Space $Self(Tag<$Number> *$v, Int &$v) $Block",
		"$Space ~$Self() $Block",
		"$Space int operator()(Tag<$Number>, $Parameter) $Body",
		"$Space int operator[](Tag<$Number> $v) const $Body",
		"$Space bool operator<(const Tag<$Number> &$v) const $Body",
		"$Space operator Tag<$Number> *() const $Body",
		"$Space friend int operator+(Tag<$Number>, int $v) $Body",
	}},
	"ClassTemplate": {";", []string{
		"template <class X>$Dependent struct $NewTemplate {$Inside int $v; };$Named",
		"template <class X>$Dependent struct $NewTemplate $Bases {$Inside\n$Members\n};$Named",
		"template <class $t>$Dependent struct $NewTemplate $Bases {$Inside\n$Members\n};$Named",
		"$Template$Dependent struct @c $Bases {$Unnamed\n$Members\n};",
		"template <class X>$Dependent struct $NewTemplate : X, $Base {$Inside\n$Members\n};$Named",
		"template <class X>$Dependent struct $NewTemplate {$Inside\n$Field\nstruct @b { $Field };\nusing @c = $Base;\nstruct @d : @b { $Method };\nstruct @e : @c { $Method };\n};$Named",
	}},
	"Function": {";", []string{
		"$Space void @f() { $Launch; }",
		"$Space int @f() { return $V + $F(0) + sizeof($T); }",
		"$Space int @f($Parameters) $Body",
		"$Space static inline Int @f($Parameters) $Body",
		"static $Space Alias<int> @f($Parameters) NOEXCEPT $Body",
		"$Space auto @f($Parameters) -> decltype(int($V)) $Body",
		"$Space $T *@f($Parameters) { $Statements\nreturn 0; }",
		"$Space int (*@f($Parameters))(int $v) { $Statements\nreturn 0; }",
		"$Space int @f($Parameters) try $Body catch (int $v) $Body",
		"__device__ ::$T *@f($Parameters);",
		"$Kernel void @f($Parameters) $Block",
		"$Template$Dependent $Kernel void __launch_bounds__($Constant) @f($Parameters) $Block",
		"extern \"C\" $Space int @f($Parameters) $Body",
		"$Template$Dependent $Space int @f($Parameters) $Body",
		"API $Space Int CALLBACK @f($Parameters) $Body",
		"$Space int operator*(Tag<$Number>, $Parameter) $Body",
		"$Space int $f(long $v) $Body",
		"$Space int @f(int ($v), int ($T)) $Body",
		"$Space$Ifint @f(int $v) {$Elselong @f(long $Again, int) {$Endif$Statements\nreturn $V;\n}",
		"$Space$Ifint @f(int $v)$Elselong @f(long $Again, int)$Endif$Body",
		"$Space$Ifstatic$Elseinline$Endifint @f($Parameters) $Body",
		"$If$Kernel$Else__device__$Endifvoid @f($Parameters) $Block",
		"$Space int @f($Parameters)$If$Body$Else$Body$Endif",
		"$NowhereTEST(@a, @b) $Block",
	}},
	"Declaration": {";", []string{
		"$Function", "$Function", "$Function", "$Function", "$Shared", "$Shared", "$Class", "$Class", "$ClassTemplate", "$Definition", "$Definition", "$Definition",
		"$Scope", "$Scope", "$Scope", "$Scope", "$Global", "$Global", "$Global", "$Using", "using namespace $Namespace;", "using namespace $Namespace;", "$NamespaceAlias",
		"int @a = $Quiet;", "$Type @f($Parameters);", "int (*@a)($Parameter);", "template <class $t> using @a = $Again;", "$Template$Dependent constexpr int @a = $Constant;",
		"extern \"C++\" {\n$Declarations\n}", "REGISTER(@a)\n$Declaration",
		"template <class X>$Dependent struct @c {$Unnamed $Field\nint @m(int); };\ntemplate <class X> $Space int @c<X>::@m(int $v) $Body",
		"template <class X>$Dependent struct @c {$Unnamed $Field };\ntemplate <> struct @c<int> {\n$Members\n};",
		"struct @c {$Unnamed $Field\nstruct @d; };\nstruct @c::@d $Bases {\n$Members\n};",
		"struct @c {$Unnamed $Field\nstatic int @a, @b[2]; };\nint @c::@a = $Quiet, @d = $Quiet;\nint @c::@b[] = {$V, $Quiet};",
		"struct @c {$Unnamed $Field\nint @a; @c(int); ~@c(); operator int(); };\n$Space @c::@c(int $v) : @a{$Value} $Block\n$Space @c::~@c() $Block\n$Space @c::operator int() $Body",
		"namespace @n {$Unnamed int @f() {\n{ int $f(long $v); $Use }\n{ extern Int $f(long); $Use }\n$Use return 0; } }",
		"namespace @n {$Unnamed $Global\nint @f(int); }\n$Space int @n::@f(int $v) $Body",
	}},
	"Global": {";", []string{
		"const int $v = 1;", "constexpr Int $v = $Constant;", "extern int $v;", "__device__ Int $v;", "static Int @a, $v;", "int $f(long $v);", "API Int $f(long);",
		"template <class X = int> int $f(X);", "enum { $v };", "typedef int $t;", "using $t = Int;", "struct $t {};", "static union { int $v; };",
	}},
	"Declarations": {"", []string{"$Global", "$Declaration\n$Function", "$Global\n$Declaration", "$Declaration\n$Global\n$Declaration", "$Declaration\n$Declaration"}},
	"Scope": {";", []string{
		"namespace $NewNamespace {\n$Global\n}",
		"namespace $NewNamespace {\n$Declarations\n}",
		"namespace $NewNamespace {\n$Declarations\n$Declarations\n}",
		"namespace $NewNamespace::$NewNamespace {\n$Declarations\n}",
		"namespace $NewNamespace {\nnamespace {\n$Declarations\n}\n$Declarations\n}",
		"namespace $NewNamespace {\ninline namespace @n {\n$Declarations\n}\n$Declarations\n}",
		"namespace {\n$Declaration\n}",
	}},
	"NamespaceAlias": {";", []string{"namespace $NewNamespaceAlias = $Again;"}},
	"ClassAlias":     {";", []string{"using $NewClassAlias = $Again;", "typedef $AliasedClass $Again;"}},

	// Clang says nothing of the name in a using-declaration, so the same name follows it in a place where clang does.
	"Using": {";", []string{
		"using $Imported; static_assert(sizeof(decltype($Again) *), \"\");",
		"using $ImportedType; static_assert(sizeof($Again *), \"\");",
	}},
}

// grammarRule is some forms, and the text that stands in for any of them that clang rejects.
type grammarRule struct {
	fallback string
	forms    []string
}

// bindingPrelude declares what the programs need besides the toolkit. hipshift never sees it, so its macros are unknown.
const bindingPrelude = `
#define __host__
#define __device__
#define __global__
#define __shared__ static
#define __launch_bounds__(n) __attribute__((aligned(sizeof(n) * 4)))
#define API
#define CALLBACK
#define HOST_DEVICE
#define my_inline
#define TRACE take(0, 0);
#define UNUSED __attribute__((unused))
#define ALIGNED(n) __attribute__((aligned(n)))
#define NOEXCEPT noexcept
#define CHECK(call) take(call, 0)
#define FOR_EACH(i, n) for (int i = 0; i < (n); ++i)
#define FOREVER for (;;)
#define TEST(a, b) void a##b()
#define REGISTER(name) int name;
typedef int Int;
typedef int Function(long);
namespace lib { typedef int Int; }
template <class X> using Alias = X;
template <class X> struct Box { typedef X type; };
template <long n> struct Array { static const int size = 1; };
template <int n> struct Tag {};
namespace std { template <class X> struct initializer_list { const X *first, *last, *begin() const, *end() const; }; }
struct Plain {};
struct Pair { int first, second; };
struct Number { Number(int); operator int() const; };
template <class X, class Y> int take(const X &, const Y &) { return 0; }
extern int plain, table[9], tables[9][9];
extern Pair pair, pairs[9];
__attribute__((global)) void kernel(int);
int hipConfigureCall(int, int), __hipPushCallConfiguration(int, int);
`

// The toolkit's names are deprecated, so that clang warns of exactly the uses that it binds to them.
const (
	cudaPrelude = `
[[deprecated]] constexpr int warpSize = 32;
enum { cudaSuccess [[deprecated]], CUDA_ERROR_INVALID_VALUE [[deprecated]] };
[[deprecated]] int cudaFree(void *), cudaGetDevice(int *);
[[deprecated]] typedef struct Stream *cudaStream_t;
[[deprecated]] typedef struct Device *CUdevice;
`
	hipPrelude = `
namespace hipshift { constexpr int warp_size = 32; }
enum { hipSuccess, hipErrorInvalidValue };
int hipFree(void *), hipGetDevice(int *);
typedef struct Stream *hipStream_t;
typedef struct Device *hipDevice_t;
`
)

// nameKind is what a name stands for, in the toolkit and in most of the declarations that shadow it.
type nameKind int

const (
	valueName nameKind = iota
	functionName
	typeName
)

var toolkitNames = map[nameKind][]string{
	valueName:    {"warpSize", "cudaSuccess", "CUDA_ERROR_INVALID_VALUE"},
	functionName: {"cudaFree", "cudaGetDevice"},
	typeName:     {"cudaStream_t", "CUdevice"},
}

var hipSpellings = map[string]string{
	"warpSize": "hipshift::warp_size", "cudaSuccess": "hipSuccess", "CUDA_ERROR_INVALID_VALUE": "hipErrorInvalidValue",
	"cudaFree": "hipFree", "cudaGetDevice": "hipGetDevice", "cudaStream_t": "hipStream_t", "CUdevice": "hipDevice_t",
}
