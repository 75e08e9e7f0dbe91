extension TypeHierarchy {
  /// The direct parents that Apple's UTCoreTypes.h gives, then everyday types by common report.
  static let builtInParents = table(
    """
    public.item: public.data public.directory public.executable
    public.content: public.composite-content public.3d-content public.spreadsheet public.text \
    public.image public.audiovisual-content
    public.data: public.url com.apple.property-list com.apple.internet-location public.text \
    public.image public.audiovisual-content com.adobe.pdf com.apple.flat-rtfd com.apple.webarchive \
    org.idpf.epub-container com.pkware.zip-archive org.gnu.gnu-zip-archive public.bzip2-archive \
    com.apple.archive com.pixar.universal-scene-description-mobile
    public.composite-content: public.presentation com.adobe.pdf com.apple.flat-rtfd \
    com.apple.webarchive org.idpf.epub-container com.apple.rtfd
    public.directory: public.folder com.apple.package com.apple.bundle
    com.apple.package: com.apple.rtfd
    public.url: public.file-url
    public.text: public.plain-text public.rtf public.html public.xml public.yaml public.json \
    public.delimited-values-text public.vcard
    public.plain-text: public.utf8-plain-text public.utf16-plain-text \
    public.utf16-external-plain-text public.source-code net.daringfireball.markdown
    public.delimited-values-text: public.comma-separated-values-text \
    public.tab-separated-values-text
    public.source-code: public.swift-source public.c-source public.c-header \
    public.objective-c-source public.c-plus-plus-source public.script com.netscape.javascript-source
    public.script: public.shell-script
    public.shell-script: public.python-script public.ruby-script
    public.executable: com.netscape.javascript-source
    public.xml: com.apple.xml-property-list
    com.apple.property-list: com.apple.xml-property-list com.apple.binary-property-list
    public.image: public.jpeg public.png public.tiff com.compuserve.gif com.microsoft.bmp \
    com.microsoft.ico public.svg-image public.camera-raw-image org.webmproject.webp \
    public.heif-standard
    public.heif-standard: public.heic public.heif
    public.audiovisual-content: public.movie public.audio
    public.movie: public.video com.apple.quicktime-movie public.mpeg public.mpeg-4 public.avi
    public.audio: public.mp3 com.microsoft.waveform-audio public.midi-audio public.mpeg-4-audio \
    public.aifc-audio
    public.mpeg-4: public.mpeg-4-audio
    public.aifc-audio: public.aiff-audio
    public.archive: com.pkware.zip-archive org.gnu.gnu-zip-archive public.bzip2-archive \
    com.apple.archive
    com.pkware.zip-archive: public.zip-archive
    public.contact: public.vcard
    public.message: public.email-message
    public.3d-content: com.pixar.universal-scene-description-mobile
    public.video: public.mpeg-2-video
    public.movie: public.mpeg-2-transport-stream public.3gpp public.3gpp2 org.webmproject.webm
    public.mpeg-4: com.apple.m4v-video
    public.mpeg-4-audio: com.apple.m4a-audio
    com.apple.protected-mpeg-4-audio: com.apple.protected-mpeg-4-audio-b
    public.audio: public.aac-audio com.apple.coreaudio-format org.xiph.flac \
    com.apple.protected-mpeg-4-audio
    public.image: public.avif public.jpeg-2000 public.jpeg-xl com.adobe.photoshop-image \
    com.apple.icns
    public.camera-raw-image: com.adobe.raw-image
    public.data: com.microsoft.word.doc com.microsoft.excel.xls com.microsoft.powerpoint.ppt \
    org.openxmlformats.openxml org.oasis-open.opendocument com.apple.iwork.pages.sffpages \
    com.apple.iwork.numbers.sffnumbers com.apple.iwork.keynote.sffkey com.apple.mail.email \
    public.tar-archive org.7-zip.7-zip-archive public.truetype-ttf-font public.opentype-font
    org.openxmlformats.openxml: org.openxmlformats.wordprocessingml.document \
    org.openxmlformats.spreadsheetml.sheet org.openxmlformats.presentationml.presentation
    org.oasis-open.opendocument: org.oasis-open.opendocument.text \
    org.oasis-open.opendocument.spreadsheet org.oasis-open.opendocument.presentation
    public.composite-content: com.microsoft.word.doc org.openxmlformats.wordprocessingml.document \
    org.oasis-open.opendocument.text com.apple.iwork.pages.sffpages
    public.spreadsheet: com.microsoft.excel.xls org.openxmlformats.spreadsheetml.sheet \
    org.oasis-open.opendocument.spreadsheet com.apple.iwork.numbers.sffnumbers
    public.presentation: com.microsoft.powerpoint.ppt com.apple.iwork.keynote.sffkey \
    org.openxmlformats.presentationml.presentation org.oasis-open.opendocument.presentation
    public.archive: public.tar-archive org.7-zip.7-zip-archive
    public.font: public.truetype-ttf-font public.opentype-font
    public.email-message: com.apple.mail.email
    public.calendar-event: com.apple.ical.ics
    public.text: com.apple.ical.ics public.css
    """)

  static let builtInExtensions = table(
    """
    public.plain-text: txt text
    net.daringfireball.markdown: md markdown
    public.rtf: rtf
    com.apple.rtfd: rtfd
    public.html: html htm
    public.xml: xml
    public.yaml: yaml yml
    public.json: json
    public.comma-separated-values-text: csv
    public.tab-separated-values-text: tsv
    public.swift-source: swift
    public.c-source: c
    public.c-header: h
    public.objective-c-source: m
    public.c-plus-plus-source: cpp cc cxx
    public.shell-script: sh
    public.python-script: py
    public.ruby-script: rb
    com.netscape.javascript-source: js
    com.apple.property-list: plist
    com.adobe.pdf: pdf
    com.apple.webarchive: webarchive
    org.idpf.epub-container: epub
    public.jpeg: jpg jpeg
    public.png: png
    public.tiff: tif tiff
    com.compuserve.gif: gif
    com.microsoft.bmp: bmp
    com.microsoft.ico: ico
    public.svg-image: svg
    org.webmproject.webp: webp
    public.heic: heic
    public.heif: heif
    com.apple.quicktime-movie: mov qt
    public.mpeg: mpg mpeg
    public.mpeg-4: mp4
    public.avi: avi
    public.mp3: mp3
    com.microsoft.waveform-audio: wav
    public.midi-audio: mid midi
    com.apple.m4a-audio: m4a
    com.apple.protected-mpeg-4-audio-b: m4b
    com.apple.m4v-video: m4v
    public.mpeg-2-video: m2v
    public.3gpp: 3gp
    org.webmproject.webm: webm
    public.aac-audio: aac
    com.apple.coreaudio-format: caf
    org.xiph.flac: flac
    public.avif: avif
    public.jpeg-2000: jp2
    public.jpeg-xl: jxl
    com.adobe.photoshop-image: psd
    com.adobe.raw-image: dng
    com.microsoft.word.doc: doc
    com.microsoft.excel.xls: xls
    com.microsoft.powerpoint.ppt: ppt
    org.openxmlformats.wordprocessingml.document: docx
    org.openxmlformats.spreadsheetml.sheet: xlsx
    org.openxmlformats.presentationml.presentation: pptx
    org.oasis-open.opendocument.text: odt
    org.oasis-open.opendocument.spreadsheet: ods
    org.oasis-open.opendocument.presentation: odp
    com.apple.iwork.pages.sffpages: pages
    com.apple.iwork.numbers.sffnumbers: numbers
    com.apple.iwork.keynote.sffkey: key
    com.apple.mail.email: eml
    com.apple.ical.ics: ics
    public.css: css
    public.tar-archive: tar
    org.7-zip.7-zip-archive: 7z
    public.truetype-ttf-font: ttf
    public.opentype-font: otf
    public.aiff-audio: aif aiff
    public.zip-archive: zip
    org.gnu.gnu-zip-archive: gz
    public.bzip2-archive: bz2
    com.apple.archive: aar
    public.vcard: vcf
    com.pixar.universal-scene-description-mobile: usdz
    """)

  /// Reads lines of `type: name name`, and gives the types for each name.
  private static func table(_ text: String) -> [String: [String]] {
    var table: [String: [String]] = [:]
    for line in text.pieces(between: "\n") {
      let (type, names) = line.cut(at: ":")
      for name in names?.pieces(between: " ") ?? [] where !name.isEmpty {
        table[name, default: []].append(type)
      }
    }
    return table
  }
}
