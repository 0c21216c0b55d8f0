"""Many rounds without Python in between.

A round that only calls kernels, on arrays that stay in place, makes the same calls every time. `Loop` plays it in
Python, notes the calls, and repeats them from compiled code. They run the machine code that Python would have called,
so the results are equal, and no combination of a game and learners needs compiling.
"""

import struct
from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic

from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Call, Indices, address_of, kernel, recorded_calls
from limited_info_envs.core.stopping import raise_if_stopped

_WORD, _STATUS = ir.IntType(64), ir.IntType(32)
_CALLER = ir.FunctionType(_STATUS, [_WORD.as_pointer()])
_WORTH_RECORDING = 18
"""Recording costs about as much as this many rounds of Python."""
_CELLS_A_BLOCK = 2**27
"""Python regains control, and so can notice Ctrl-C, after about this much work."""
_callers: dict[tuple[Any, ...], tuple[int, Any]] = {}


class Loop:
    """Calls ``body`` again and again. If it is ``in_kernels``, its calls must repeat every ``period`` times.

    Its kernels return nothing, or else ``False`` for a fault, at which it raises an error. If it is run a little at a
    time, the ``expected`` number of calls lets it record early.
    """

    def __init__(self, body: Callable[[], object], in_kernels: bool, period: int = 1, expected: float = 0) -> None:
        self._body, self._period, self._played, self._expected = body, period, 0, expected
        self._in_kernels = in_kernels and not numba.config.DISABLE_JIT
        self._tape: _Tape | None = None

    def run(self, times: int) -> None:
        end, period = self._played + times, self._period
        while self._played < end:
            raise_if_stopped()
            if self._tape is not None and self._played % period == 0 and end - self._played >= period:
                self._repeat(self._tape, (end - self._played) // period)
            elif self._is_time_to_record(end):
                self._record()
            else:
                self._body()
                self._played += 1

    def once(self) -> None:
        """Like ``run(1)``, with less Python."""
        if (tape := self._tape) is None or self._period > 1:
            self.run(1)
        elif not _play(tape.words, tape.starts, 1):
            self._name_the_fault()

    def _is_time_to_record(self, end: int) -> bool:
        # Not in the first round, whose calls include those that fill caches.
        ready = self._in_kernels and self._played > 0 and self._played % self._period == 0
        is_long = max(end, self._expected) >= _WORTH_RECORDING * self._period
        return ready and is_long and self._played + self._period <= end

    def _record(self) -> None:
        token = recorded_calls.set(calls := list[Call]())
        try:
            for _ in range(self._period):
                self._body()
        finally:
            recorded_calls.reset(token)
        self._played += self._period
        self._tape = _Tape(calls)

    def _repeat(self, tape: "_Tape", times: int) -> None:
        times = min(times, _CELLS_A_BLOCK // tape.cells + 1)
        if not _play(tape.words, tape.starts, times):
            self._name_the_fault()
        self._played += times * self._period

    def _name_the_fault(self) -> None:
        self._body()  # In Python it meets the fault again, and raises an error that says what it is.
        raise InputError("a learner's probabilities or actions were not valid")


class _Tape:
    """For each call, the address of its caller and then its arguments, a word each."""

    def __init__(self, calls: Sequence[Call]) -> None:
        self._calls, self.cells = calls, 1  # The calls keep their arrays alive.
        words, starts = list[int](), []
        for call in calls:
            own, kinds = list[int](), list[Any]()
            self._flatten(call.arguments, own, kinds)
            if (key := (call.kernel, *kinds)) not in _callers:
                _callers.setdefault(key, _caller(call))
            starts.append(len(words))
            words += [_callers[key][0], *own]
        self.words, self.starts = np.array(words, np.int64), np.array(starts, np.int64)

    def _flatten(self, values: tuple[Any, ...], words: list[int], kinds: list[Any]) -> None:
        for value in values:
            if isinstance(value, np.ndarray):
                # Numba's layout of an array. Without an owner, kernels do not count references to it.
                words += (0, 0, value.size, value.itemsize, address_of(value), *value.shape, *value.strides)
                kinds += value.dtype, value.ndim, value.flags.num
                self.cells += value.size
            elif isinstance(value, tuple):
                kinds += type(value), len(value)
                self._flatten(value, words, kinds)
            else:
                kinds.append(type(value))
                is_whole = isinstance(value, int)
                words += [value] if is_whole else struct.unpack("q", np.asarray(value).tobytes().ljust(8, b"\0"))


@global_compiler_lock
def _caller(call: Call) -> tuple[int, Any]:
    """The address of code that calls a kernel with the words after its own, and what keeps that code alive."""
    compiled = call.kernel.overloads[tuple(map(numba.typeof, call.arguments))]
    returned = compiled.signature.return_type
    if not isinstance(returned, types.NoneType | types.Boolean):
        raise TypeError(f"{call.kernel.__name__} returns {returned}, so it cannot be repeated; pass it an output")
    kind = compiled.target_context.call_conv.get_function_type(returned, compiled.signature.args)
    caller = ir.Function(ir.Module(), _CALLER, "caller")
    builder = ir.IRBuilder(caller.append_basic_block())
    result, error = (builder.bitcast(builder.alloca(_WORD), each) for each in kind.args[:2])
    arguments = [
        builder.load(builder.bitcast(builder.gep(caller.args[0], [_WORD(place)]), each.as_pointer()))
        for place, each in enumerate(kind.args[2:], start=1)
    ]
    address = _WORD(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
    status = builder.call(builder.inttoptr(address, kind.as_pointer()), [result, error, *arguments])
    failed = builder.icmp_signed(">", status, _STATUS(0))
    if isinstance(returned, types.Boolean):
        answer = builder.load(result)
        failed = builder.or_(failed, builder.icmp_unsigned("==", answer, answer.type(0)))
    builder.ret(builder.zext(failed, _STATUS))
    machine = binding.Target.from_default_triple().create_target_machine(opt=1, jit=True)
    engine = binding.create_mcjit_compiler(binding.parse_assembly(str(caller.module)), machine)
    engine.finalize_object()
    return engine.get_function_address("caller"), engine


@intrinsic
def _fails(typing: Any, words: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        own = builder.gep(context.make_array(words)(context, builder, arguments[0]).data, [arguments[1]])
        return builder.call(builder.inttoptr(builder.load(own), _CALLER.as_pointer()), [own])

    return types.int32(words, start), generate


@kernel
def _play(words: Indices, starts: Indices, times: int) -> bool:
    for _ in range(times):
        for start in starts:
            if _fails(words, start):
                return False
    return True
