"""What stands for a list, and for a list of rows, in compiled code: an address and a length.

Numba cannot hold rows of different lengths without reference counts, and its arrays have no `index` or `count`.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, overload, overload_method, register_model

# The loop allocates nothing, so it can go without reference counts, which would cost more than the learning.
OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True}
WORD = ir.IntType(64)
WIDEST_VECTOR = 8


class RowType(types.IterableType):
    def __init__(self, dtype: Any, width: int = 0) -> None:
        """A `width` above 0 is the length, known when compiling, which lets loops over the row be unrolled."""
        self.dtype, self.width = dtype, width
        self.is_vector = dtype == types.float64 and 0 < width <= WIDEST_VECTOR
        super().__init__(f"Row({dtype}, {width})")

    @property
    def iterator_type(self) -> Any:
        return RowIteratorType(self)


class RowIteratorType(types.SimpleIteratorType):
    def __init__(self, row: RowType) -> None:
        self.row = row
        super().__init__(f"iter({row})", row.dtype)


class TableType(types.Type):
    def __init__(self, row: RowType, is_rectangular: bool) -> None:
        """In a rectangular one, a row's place is worked out and not looked up."""
        self.row, self.is_rectangular = row, is_rectangular
        super().__init__(f"Table({row}, {is_rectangular})")


@register_model(RowType)
class RowModel(models.StructModel):
    def __init__(self, manager: Any, row: RowType) -> None:
        super().__init__(manager, row, [("data", types.CPointer(row.dtype)), ("length", types.intp)])


@register_model(RowIteratorType)
class RowIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: RowIteratorType) -> None:
        super().__init__(manager, iterator, [("row", iterator.row), ("index", types.EphemeralPointer(types.intp))])


@register_model(TableType)
class TableModel(models.StructModel):
    def __init__(self, manager: Any, table: TableType) -> None:
        members = [("data", types.CPointer(table.row.dtype)), ("first", types.CPointer(types.intp))]
        super().__init__(manager, table, members)


def struct(context: Any, builder: Any, kind: Any, value: Any = None) -> Any:
    return cgutils.create_struct_proxy(kind)(context, builder, value=value)


def row_length(context: Any, builder: Any, kind: RowType, row: Any) -> Any:
    if kind.width:
        return context.get_constant(types.intp, kind.width)
    return struct(context, builder, kind, row).length


def item_at(context: Any, builder: Any, kind: RowType, row: Any, index: Any) -> Any:
    return context.unpack_value(builder, kind.dtype, builder.gep(struct(context, builder, kind, row).data, [index]))


@intrinsic
def load_item(typing: Any, row: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return item_at(context, builder, row, *arguments)

    return row.dtype(row, types.intp), build


@intrinsic
def store_item(typing: Any, row: Any, index: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.gep(struct(context, builder, row, arguments[0]).data, [arguments[1]])
        context.pack_value(builder, row.dtype, arguments[2], address)

    return types.none(row, types.intp, row.dtype), build


@intrinsic
def load_row(typing: Any, table: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole, row = struct(context, builder, table, arguments[0]), struct(context, builder, table.row)

        def first_of(s: Any) -> Any:
            if table.is_rectangular:
                return builder.mul(s, s.type(table.row.width))
            return builder.load(builder.gep(whole.first, [s]))

        s = arguments[1]
        first, last = first_of(s), first_of(builder.add(s, s.type(1)))
        row.data, row.length = builder.gep(whole.data, [first]), builder.sub(last, first)
        return row._getvalue()

    return table.row(table, types.intp), build


@intrinsic
def length_of(typing: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return row_length(context, builder, row, arguments[0])

    return types.intp(row), build


@overload(operator.getitem, jit_options=OPTIONS, strict=False)
def getitem(container: Any, index: Any) -> Any:
    if isinstance(container, RowType):
        return lambda container, index: load_item(container, index)
    if isinstance(container, TableType):
        return lambda container, index: load_row(container, index)
    return None


@overload(operator.setitem, jit_options=OPTIONS, strict=False)
def setitem(row: Any, index: Any, value: Any) -> Any:
    return (lambda row, index, value: store_item(row, index, value)) if isinstance(row, RowType) else None


@overload(len, jit_options=OPTIONS, strict=False)
def length(row: Any) -> Any:
    return (lambda row: length_of(row)) if isinstance(row, RowType) else None


@intrinsic
def matches(typing: Any, row: Any, value: Any) -> Any:
    """A bit for each item that equals the value, from one vector instruction."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.DoubleType(), row.width)
        address = builder.bitcast(struct(context, builder, row, arguments[0]).data, vector.as_pointer())
        copies = ir.Constant(vector, None)
        for at in range(row.width):
            copies = builder.insert_element(copies, arguments[1], WORD(at))
        equal = builder.fcmp_ordered("==", builder.load(address, align=8), copies)
        return builder.zext(builder.bitcast(equal, ir.IntType(row.width)), WORD)

    return types.int64(row, types.float64), build


@intrinsic
def bit_count(typing: Any, bits: Any) -> Any:
    return types.int64(bits), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@overload_method(RowType, "count", jit_options=OPTIONS)
def count(row: Any, value: Any) -> Any:
    def count(row: Any, value: Any) -> Any:
        found = 0
        for item in row:
            found += item == value
        return found

    def count_in_vector(row: Any, value: Any) -> Any:
        return bit_count(matches(row, value))

    return count_in_vector if row.is_vector else count


@overload_method(RowType, "index", jit_options=OPTIONS)
def index(row: Any, value: Any) -> Any:
    def index(row: Any, value: Any) -> Any:
        at = 0
        while at < len(row) - 1 and row[at] != value:
            at += 1
        return at

    def index_in_vector(row: Any, value: Any) -> Any:
        at, bits = 0, matches(row, value)
        while at < len(row) - 1 and not bits >> at & 1:
            at += 1
        return at

    return index_in_vector if row.is_vector else index


@lower_builtin("getiter", RowType)
def getiter(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    iterator = struct(context, builder, signature.return_type)
    iterator.row = arguments[0]
    iterator.index = cgutils.alloca_once_value(builder, context.get_constant(types.intp, 0))
    return iterator._getvalue()


@lower_builtin("iternext", RowIteratorType)
@iternext_impl(RefType.UNTRACKED)
def iternext(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    kind = signature.args[0]
    iterator = struct(context, builder, kind, arguments[0])
    at = builder.load(iterator.index)
    valid = builder.icmp_signed("<", at, row_length(context, builder, kind.row, iterator.row))
    result.set_valid(valid)
    with builder.if_then(valid):
        result.yield_(item_at(context, builder, kind.row, iterator.row, at))
        builder.store(builder.add(at, at.type(1)), iterator.index)
