import Foundation
import PolicyHost
import PolicyText

/// A buffered writer for a file descriptor. One thread may use it at a time.
///
/// It writes what it is given: make users' text `printable` first.
final class OutputWriter: @unchecked Sendable {
  /// Whether a person is watching, on a terminal that can move its cursor.
  let isInteractive: Bool
  /// Coloured only when this stream is such a terminal.
  let style: TextStyle

  private static let capacity = 1 << 16
  private let descriptor: Int32
  private let flushesEveryWrite: Bool
  private let willWrite: () -> Void
  private let didFail: (_ errorNumber: Int32) -> Void
  private var buffer: [UInt8] = []

  /// `willWrite` runs before bytes leave the buffer. A terminal is never buffered.
  init(
    descriptor: Int32, buffered: Bool = true, willWrite: @escaping () -> Void = {},
    didFail: @escaping (_ errorNumber: Int32) -> Void
  ) {
    let isTerminal = isatty(descriptor) == 1
    let environment = isTerminal ? ProcessInfo.processInfo.environment : [:]
    isInteractive = isTerminal && environment["TERM"] != "dumb"
    style = isInteractive && environment["NO_COLOR", default: ""].isEmpty ? .colored : .plain
    flushesEveryWrite = isTerminal || !buffered
    self.descriptor = descriptor
    self.willWrite = willWrite
    self.didFail = didFail
  }

  /// The terminal's width, or 80.
  var columns: Int {
    var size = winsize()
    guard ioctl(descriptor, UInt(TIOCGWINSZ), &size) == 0, size.ws_col > 0 else { return 80 }
    return Int(size.ws_col)
  }

  func write(_ text: String) { write(text.utf8) }

  func write(_ bytes: some Sequence<UInt8>) {
    buffer.append(contentsOf: bytes)
    if flushesEveryWrite || buffer.count >= Self.capacity { flush() }
  }

  func writeLine(_ text: String = "") {
    buffer.append(contentsOf: text.utf8)
    write("\n")
  }

  func writeLines(_ lines: [String]) {
    for line in lines { writeLine(line) }
  }

  /// Call this before waiting for input, so that a reader has every answer so far.
  func flush() {
    guard !buffer.isEmpty else { return }
    let pending = buffer
    buffer.removeAll(keepingCapacity: true)
    send(pending)
  }

  private func send(_ bytes: [UInt8]) {
    willWrite()
    var rest = bytes[...]
    while !rest.isEmpty {
      let written = rest.withUnsafeBytes { Foundation.write(descriptor, $0.baseAddress, $0.count) }
      if written >= 0 {
        rest = rest.dropFirst(written)
      } else if errno == EAGAIN {
        // Whoever shares the descriptor has made it non-blocking.
        var request = pollfd(fd: descriptor, events: Int16(POLLOUT), revents: 0)
        poll(&request, 1, -1)
      } else if errno != EINTR {
        return didFail(errno)
      }
    }
  }
}
