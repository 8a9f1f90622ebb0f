/** ONNX's `TensorProto.DataType` codes. */
export const elementTypes = {
  float: 1,
  half: 10,
  byte: 3,
  uint8: 2,
  int: 6,
  long: 7,
  bool: 9,
  F32: 1,
  F16: 10,
  BF16: 16,
  I8: 3,
} as const;
