#include "io/markup.hpp"

#include <libxml/entities.h>
#include <libxml/xmlreader.h>
#include <libxml/xmlwriter.h>

#include <new>
#include <saccade/errors.hpp>

#include "io/text.hpp"

namespace saccade {
namespace {

const xmlChar* xml(const char* text) { return reinterpret_cast<const xmlChar*>(text); }

const char* plain(const xmlChar* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

/// Writing to memory fails only for the lack of it.
void check_written(int status) {
  if (status < 0) throw std::bad_alloc();
}

}  // namespace

std::string escape_markup(std::string_view text) {
  const std::unique_ptr<xmlChar, xmlFreeFunc> escaped(xmlEncodeSpecialChars(nullptr, xml(printable(text).c_str())),
                                                      xmlFree);
  if (!escaped) throw std::bad_alloc();
  return reinterpret_cast<const char*>(escaped.get());
}

void read_xml(std::string_view text, const std::function<void(std::string_view, int, const XmlAttributes&)>& visit) {
  constexpr int options =
      XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_IGNORE_ENC | XML_PARSE_BIG_LINES;
  const std::unique_ptr<xmlTextReader, void (*)(xmlTextReader*)> owner(
      xmlReaderForMemory(text.data(), static_cast<int>(text.size()), nullptr, nullptr, options), xmlFreeTextReader);
  xmlTextReader* reader = owner.get();
  if (reader == nullptr) throw InputError("it is not XML");
  int status = 0;
  while ((status = xmlTextReaderRead(reader)) == 1) {
    const int kind = xmlTextReaderNodeType(reader);
    // Its entities could swell a small file without bound.
    if (kind == XML_READER_TYPE_DOCUMENT_TYPE) throw InputError("its XML declares a document type");
    if (kind != XML_READER_TYPE_ELEMENT && kind != XML_READER_TYPE_TEXT) continue;
    const std::string name = plain(xmlTextReaderConstName(reader));
    const int depth = xmlTextReaderDepth(reader);
    const auto line = xmlGetLineNo(xmlTextReaderCurrentNode(reader));
    XmlAttributes attributes;
    if (kind == XML_READER_TYPE_TEXT) attributes.emplace("value", plain(xmlTextReaderConstValue(reader)));
    while (xmlTextReaderMoveToNextAttribute(reader) == 1) {
      attributes.emplace(plain(xmlTextReaderConstName(reader)), plain(xmlTextReaderConstValue(reader)));
    }
    try {
      visit(name, depth, attributes);
    } catch (const InputError& error) {
      throw InputError("line " + std::to_string(line) + ": " + error.what());
    }
  }
  if (status < 0) {
    throw InputError("its XML has an error on line " + std::to_string(xmlTextReaderGetParserLineNumber(reader)));
  }
}

struct XmlWriter::Parts {
  std::string text;
  std::unique_ptr<xmlTextWriter, void (*)(xmlTextWriter*)> writer{
      xmlNewTextWriter(xmlOutputBufferCreateIO(append, nullptr, &text, nullptr)), xmlFreeTextWriter};

  static int append(void* text, const char* bytes, int count) try {
    static_cast<std::string*>(text)->append(bytes, count);
    return count;
  } catch (const std::bad_alloc&) {
    return -1;
  }
};

XmlWriter::XmlWriter() : parts_(std::make_unique<Parts>()) {
  check_written(xmlTextWriterSetIndent(parts_->writer.get(), 1));
  check_written(xmlTextWriterSetIndentString(parts_->writer.get(), xml("  ")));
  check_written(xmlTextWriterStartDocument(parts_->writer.get(), "1.0", "utf-8", nullptr));
}

XmlWriter::~XmlWriter() = default;

void XmlWriter::element(const char* name, const std::function<void()>& content) {
  check_written(xmlTextWriterStartElement(parts_->writer.get(), xml(name)));
  content();
  check_written(xmlTextWriterEndElement(parts_->writer.get()));
}

void XmlWriter::line(const char* name, const std::function<void()>& content) {
  xmlTextWriter* writer = parts_->writer.get();
  element(name, [&] {
    check_written(xmlTextWriterSetIndent(writer, 0));
    content();
  });
  check_written(xmlTextWriterWriteRaw(writer, xml("\n")));
  check_written(xmlTextWriterSetIndent(writer, 1));
}

void XmlWriter::text_element(const char* name, std::string_view text) {
  check_written(xmlTextWriterWriteElement(parts_->writer.get(), xml(name), xml(printable(text).c_str())));
}

void XmlWriter::text(std::string_view text) {
  check_written(xmlTextWriterWriteString(parts_->writer.get(), xml(printable(text).c_str())));
}

void XmlWriter::attribute(const char* name, std::string_view value) {
  check_written(xmlTextWriterWriteAttribute(parts_->writer.get(), xml(name), xml(printable(value).c_str())));
}

std::string XmlWriter::finish() {
  check_written(xmlTextWriterEndDocument(parts_->writer.get()));
  return std::move(parts_->text);
}

}  // namespace saccade
