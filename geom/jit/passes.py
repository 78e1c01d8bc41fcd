"""From bytecode to LLVM's intermediate form. It relies on Numba's private code.

These are Numba's own passes, less the work that no kernel needs. None of it changes a result.
"""

import operator
from collections.abc import Callable
from typing import Any

from numba import _dynfunc, types
from numba.core import (
    cgutils,
    compiler,
    compiler_machinery,
    funcdesc,
    interpreter,
    ir,
    ir_utils,
    lowering,
    postproc,
    ssa,
    transforms,
    typed_passes,
    untyped_passes,
)
from numba.core.rewrites import rewrite_registry
from numba.cpython.builtins import do_minmax
from numba.extending import intrinsic


class Pipeline(compiler_machinery.PassManager):  # type: ignore[misc]
    """Numba's own also serves closures, `with`, dicts and array expressions. And it times each
    pass, checks its result, and works out afresh how long each variable lives."""

    def __init__(self, lower: Callable[[Any], None]) -> None:
        super().__init__("geom")
        self._lower = lower

    def run(self, state: Any) -> None:
        code = state.func_ir = _Interpreter(state.func_id).interpret(state.bc)
        untyped_passes.FixupArgs().run_pass(state)
        code.blocks, code.generator_info = transforms.canonicalize_cfg(code.blocks), None
        _use_own_extremes(code)
        for rewrite in (kind(state) for kind in rewrite_registry.rewrites["before-inference"]):
            for label in code.blocks:
                while rewrite.match(code, code.blocks[label], None, None):
                    code.blocks[label] = rewrite.apply()
        code = state.func_ir = ssa.reconstruct_ssa(code)
        code._definitions = ir_utils.build_definitions(code.blocks)
        typed_passes.NopythonTypeInference().run_pass(state)
        code = state.func_ir = typed_passes.PreLowerStripPhis()._strip_phi_nodes(code)
        code._definitions = ir_utils.build_definitions(code.blocks)
        self._lower(state)
        typed_passes.NoPythonBackend().run_pass(state)


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def post_process(self, peepholes: list[Any], code: Any) -> Any:
        needless = (
            interpreter.peep_hole_delete_with_exit,
            interpreter.peep_hole_fuse_dict_add_updates,
        )
        return super().post_process([each for each in peepholes if each not in needless], code)


def _extreme(beats: Callable[[Any, Any], bool]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        numbers = cgutils.unpack_tuple(builder, values[0])
        return do_minmax(context, builder, signature.args[0].types, numbers, beats)

    def extreme(context: Any, *numbers: Any) -> Any:
        kinds = [*map(types.unliteral, numbers)]
        return context.unify_types(*kinds)(types.StarArgTuple.from_types(kinds)), emit

    return intrinsic(extreme)


_EXTREMES = {id(min): _extreme(operator.lt), id(max): _extreme(operator.gt)}


def _use_own_extremes(code: Any) -> None:
    """Numba compiles a function of its own for the `min` or `max` of each list of types."""
    for block in code.blocks.values():
        for call in block.find_exprs("call"):
            for callee in code._definitions[call.func.name] if len(call.args) > 1 else ():
                if isinstance(callee, ir.Global):
                    callee.value = _EXTREMES.get(id(callee.value), callee.value)


def lower_kernel(state: Any) -> None:
    postproc.PostProcessor(state.func_ir).run(emit_dels=True)
    typed_passes.NativeLowering().run_pass(state)


def lower_step(state: Any) -> None:
    context, library, flags = state.targetctx, state.library, state.flags
    description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        *(state.func_ir, state.typemap, state.return_type, state.calltypes),
        mangler=context.mangler,
        inline=flags.forceinline,
        noalias=False,
        abi_tags=[flags.get_mangle_string()],
    )
    models = map(context.data_model_manager.lookup, set(state.typemap.values()))
    if counts_references := any(model.contains_nrt_meminfo() for model in models):
        postproc.PostProcessor(state.func_ir).run(emit_dels=True)
    with context.push_code_library(library):
        kind = lowering.Lower if counts_references else _LowerPlainValues
        lower = kind(context, library, description, state.func_ir, metadata=state.metadata)
        lower.lower()
    # Two closures of one function may be given the same symbol by two processes.
    if not (flags.forceinline or state.func_id.func.__closure__):
        library.make_unit_if_large(description.llvm_func_name)
    entry = _dynfunc.make_function(description.lookup_module(), library.name, "", 0, lower.env, ())
    if library.text.count("ret i32") == library.text.count("ret i32 0"):
        context._defns[entry].append(_unchecked_call(description, library), description.argtypes)
    else:
        context.insert_user_function(entry, description, [library])
    state.cr = compiler._LowerResult(description, lower.call_helper, cfunc=entry, env=lower.env)


class _LowerPlainValues(lowering.Lower):  # type: ignore[misc]
    def incref(self, kind: Any, value: Any) -> None:
        pass

    decref = incref

    def lower_block(self, block: Any) -> None:
        self._cur_ir_block = block
        for instruction in block.body:
            self.loc = instruction.loc
            self.lower_inst(instruction)


def _unchecked_call(description: Any, library: Any) -> Callable[..., Any]:
    """Of a step that cannot raise. Numba's test for that is most of the code of a small one."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = context.declare_function(builder.module, description)
        result = cgutils.alloca_once(builder, function.args[0].type.pointee)
        packed = context.get_arg_packer(description.argtypes).as_arguments(builder, values)
        builder.call(function, [result, function.args[1].type(None), *packed])
        return context.get_returned_value(builder, description.restype, builder.load(result))

    emit.libs = (library,)  # type: ignore[attr-defined]
    return emit
