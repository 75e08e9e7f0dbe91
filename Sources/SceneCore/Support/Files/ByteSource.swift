import Foundation

/// A file or standard input, read in pieces as they come.
package final class ByteSource {
  package let path: String
  private let descriptor: Int32
  /// Left as it is allocated, so that a small file touches little of it.
  private let room = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 16, alignment: 1)

  /// `-` is standard input.
  package init(path: String) throws(Diagnostic) {
    self.path = path
    descriptor = path == "-" ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw FileFailure.unreadable(path, errorNumber: errno) }
  }

  deinit {
    room.deallocate()
    if descriptor >= 0, path != "-" { close(descriptor) }
  }

  /// Appends whatever is ready, waiting only if nothing is. False at the end of the input.
  package func read(into buffer: inout [UInt8]) throws(Diagnostic) -> Bool {
    while true {
      let count = systemRead(descriptor, room)
      if count < 0, errno == EINTR { continue }
      if count < 0, errno == EAGAIN {
        var request = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
        poll(&request, 1, -1)
        continue
      }
      guard count >= 0 else { throw FileFailure.unreadable(path, errorNumber: errno) }
      let bytes = Bytes(start: room.baseAddress?.assumingMemoryBound(to: UInt8.self), count: count)
      buffer.append(contentsOf: bytes)
      return count > 0
    }
  }
}

// Inside the class, its own method hides the system's `read`.
private func systemRead(_ descriptor: Int32, _ room: UnsafeMutableRawBufferPointer) -> Int {
  read(descriptor, room.baseAddress, room.count)
}
