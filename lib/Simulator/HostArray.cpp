//===- HostArray.cpp - The arrays of a launch, and NumPy's file format ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Simulator/HostArray.h"

#include "Simulator/Numbers.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

#include <sys/mman.h>

using namespace mlir;
using namespace mlir::ascend;

namespace {
struct Spelling {
  StringRef name, npyCode;
};
} // namespace

static constexpr Spelling spellings[] = {
    {"bool", "b1"},   {"int8", "i1"},    {"uint8", "u1"},    {"int16", "i2"},
    {"uint16", "u2"}, {"int32", "i4"},   {"uint32", "u4"},   {"int64", "i8"},
    {"uint64", "u8"}, {"float16", "f2"}, {"bfloat16", "V2"}, {"float32", "f4"},
    {"float64", "f8"}};

static std::optional<DataType> findType(StringRef Spelling::*field,
                                        StringRef text) {
  for (auto [index, spelling] : llvm::enumerate(spellings))
    if (spelling.*field == text)
      return static_cast<DataType>(index);
  return std::nullopt;
}

StringRef ascend::getName(DataType type) {
  return spellings[static_cast<unsigned>(type)].name;
}

std::optional<DataType> ascend::parseDataType(StringRef name) {
  return findType(&Spelling::name, name);
}

std::optional<DataType> ascend::getDataType(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type)) {
    bool isUnsigned = integer.isUnsigned();
    switch (integer.getWidth()) {
    case 1:
      return DataType::Bool;
    case 8:
      return isUnsigned ? DataType::U8 : DataType::I8;
    case 16:
      return isUnsigned ? DataType::U16 : DataType::I16;
    case 32:
      return isUnsigned ? DataType::U32 : DataType::I32;
    case 64:
      return isUnsigned ? DataType::U64 : DataType::I64;
    default:
      return std::nullopt;
    }
  }
  if (type.isIndex())
    return DataType::I64;
  if (type.isF32())
    return DataType::F32;
  if (type.isF16())
    return DataType::F16;
  if (type.isBF16())
    return DataType::BF16;
  if (type.isF64())
    return DataType::F64;
  return std::nullopt;
}

static int64_t multiplySaturating(int64_t a, int64_t b) {
  return std::min<uint64_t>(llvm::SaturatingMultiply<uint64_t>(a, b),
                            int64_t(1) << 50);
}

int64_t HostArray::getNumElements() const {
  int64_t count = 1;
  for (int64_t extent : shape)
    count = multiplySaturating(count, extent);
  return count;
}

int64_t HostArray::getNumBytes() const {
  return getNumElements() * getSize(type);
}

void HostArray::allocate(char byte) {
  size_t size = getNumBytes();
  bytes.reserve(size);
#ifdef MADV_HUGEPAGE
  // Page faults would otherwise cost more than most kernels do.
  constexpr size_t hugePage = size_t(2) << 20;
  size_t skipped =
      llvm::offsetToAlignedAddr(bytes.data(), llvm::Align(hugePage));
  if (size >= skipped + hugePage)
    madvise(bytes.data() + skipped, llvm::alignDown(size - skipped, hugePage),
            MADV_HUGEPAGE);
#endif
  bytes.assign(size, byte);
}

double HostArray::getElement(int64_t index) const {
  return sim::loadReal(type, bytes.data() + index * getSize(type));
}

static std::string formatList(ArrayRef<int64_t> numbers) {
  return llvm::formatv("[{0}]", llvm::iterator_range(numbers));
}

std::string HostArray::formatIndex(int64_t index) const {
  SmallVector<int64_t> indices(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
    indices[axis] = index % shape[axis];
  return formatList(indices);
}

static constexpr StringRef npyMagic = "\x93NUMPY";

namespace {
struct NpyHeader {
  std::string description;
  bool fortranOrder;
  SmallVector<int64_t, 4> shape;
};
} // namespace

/// Takes the header off `file`. It is a Python dictionary with three keys.
static std::optional<NpyHeader> consumeHeader(StringRef &file) {
  if (!file.consume_front(npyMagic) || file.size() < 6 || file[0] < 1 ||
      file[0] > 3)
    return std::nullopt;
  bool isShort = file[0] == 1;
  size_t length = isShort ? llvm::support::endian::read16le(file.data() + 2)
                          : llvm::support::endian::read32le(file.data() + 2);
  file = file.drop_front(isShort ? 4 : 6);
  if (length > file.size() || length > UINT16_MAX)
    return std::nullopt;
  StringRef text = file.take_front(length);
  file = file.drop_front(length);

  auto find = [&](StringRef key, StringRef pattern) {
    SmallVector<StringRef> groups;
    llvm::Regex regex(("['\"]" + key + "['\"] *: *" + pattern).str());
    return regex.match(text, &groups) ? std::optional(groups[1]) : std::nullopt;
  };
  auto description = find("descr", "['\"]([<>|=][a-zA-Z][0-9]*)['\"]");
  auto order = find("fortran_order", "(True|False)");
  auto shape = find("shape", "\\(([0-9, ]*)\\)");
  if (!description || !order || !shape)
    return std::nullopt;
  NpyHeader header{description->str(), order == "True"};
  SmallVector<StringRef> extents;
  llvm::SplitString(*shape, extents, ", ");
  for (StringRef extent : extents)
    if (extent.getAsInteger(10, header.shape.emplace_back()))
      return std::nullopt;
  return header;
}

/// Fills `array` from elements whose first index varies fastest.
static void copyFromFortranOrder(StringRef data, HostArray &array) {
  int64_t size = getSize(array.type), count = array.getNumElements();
  for (int64_t from = 0; from < count; ++from) {
    int64_t to = 0, rest = from;
    for (int64_t extent : array.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::copy_n(data.data() + from * size, size, &array.bytes[to * size]);
  }
}

static HostArray convertArray(const HostArray &array, DataType type) {
  HostArray result{type, array.shape};
  result.allocate();
  sim::convert(array.type, array.bytes.data(), type, result.bytes.data(),
               array.getNumElements());
  return result;
}

LogicalResult ascend::readNpy(StringRef path, HostArray &array,
                              EmitErrorFn emitError) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return emitError() << "cannot read '" << path
                       << "': " << file.getError().message();
  auto fail = [&] { return emitError() << "'" << path << "' "; };
  StringRef data = (*file)->getBuffer();
  std::optional<NpyHeader> header = consumeHeader(data);
  if (!header)
    return fail() << "is not a .npy file of plain numbers";

  StringRef code = StringRef(header->description).drop_front();
  std::optional<DataType> type = findType(&Spelling::npyCode, code);
  bool wantsBFloat = array.type == DataType::BF16;
  if (wantsBFloat && type == DataType::U16)
    type = DataType::BF16;
  if (type != array.type && !(wantsBFloat && type == DataType::F32))
    return fail() << "has dtype " << (type ? getName(*type) : code).str()
                  << ", but the launch says " << getName(array.type);
  if (header->shape != array.shape)
    return fail() << "has shape " << formatList(header->shape)
                  << ", but the launch says " << formatList(array.shape);

  HostArray loaded{*type, array.shape};
  if (int64_t(data.size()) != loaded.getNumBytes())
    return fail() << "holds " << data.size() << " bytes of data, but its shape "
                  << "needs " << loaded.getNumBytes();
  loaded.allocate();
  if (header->fortranOrder)
    copyFromFortranOrder(data, loaded);
  else
    llvm::copy(data, loaded.bytes.begin());
  if (header->description.front() == '>')
    for (auto it = loaded.bytes.begin(); it != loaded.bytes.end();
         it += getSize(*type))
      std::reverse(it, it + getSize(*type));
  array =
      type == array.type ? std::move(loaded) : convertArray(loaded, array.type);
  return success();
}

std::string ascend::toNpy(const HostArray &array) {
  if (array.type == DataType::BF16)
    return toNpy(convertArray(array, DataType::F32));
  std::string header = llvm::formatv(
      "{{'descr': '<{0}', 'fortran_order': False, 'shape': ({1}{2}), }",
      spellings[static_cast<unsigned>(array.type)].npyCode,
      llvm::iterator_range(array.shape), array.shape.size() == 1 ? "," : "");
  // The format asks for the data to start at a multiple of 64 bytes.
  size_t prefix = npyMagic.size() + 4;
  header.resize(llvm::alignTo(prefix + header.size() + 1, 64) - prefix, ' ');
  header.back() = '\n';
  std::string file = npyMagic.str();
  file += {1, 0, char(header.size()), char(header.size() >> 8)};
  file += header;
  file.append(array.bytes.data(), array.bytes.size());
  return file;
}
