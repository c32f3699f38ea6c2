#pragma once

namespace saccade::trax {

/// The protocol's own library, version 4. No distribution packages it, so it is found and loaded at run time, and its
/// C interface is declared here, as far as it is used. It stays loaded.
class Library {
 public:
  /// Throws InputError, saying how to get it, if it is missing or too old.
  Library();

  struct Logging {
    int flags = 0;
    void* callback = nullptr;
    void* data = nullptr;
  };

 private:
  /// Becomes the function of that name, less "trax_", in whatever type it is asked for.
  struct Symbol {
    void* address;

    template <class Function>
    operator Function*() const {  // NOLINT(google-explicit-constructor)
      return reinterpret_cast<Function*>(address);
    }
  };

  [[nodiscard]] Symbol find(const char* name) const;

  void* handle_;

 public:
  void* (*metadata_create)(int regions, int images, int channels, const char* name, const char* description,
                           const char* family, int flags) = find("metadata_create");
  void (*metadata_release)(void**) = find("metadata_release");
  void* (*server_setup)(void* metadata, Logging, int version) = find("server_setup_v");
  int (*server_wait)(void* server, void** images, void** objects, void* properties) = find("server_wait_mot");
  int (*server_reply)(void* server, void* objects) = find("server_reply_mot");
  int (*terminate)(void* server, const char* reason) = find("terminate");
  const char* (*error)(void* server) = find("get_error");
  int (*cleanup)(void** server) = find("cleanup");

  void* (*image_in)(const void* images, int channel) = find("image_list_get");
  const char* (*image_path)(const void* image) = find("image_get_path");
  void (*images_clear)(void*) = find("image_list_clear");
  void (*images_release)(void**) = find("image_list_release");

  void* (*objects_create)(int count) = find("object_list_create");
  int (*object_count)(const void* objects) = find("object_list_count");
  void* (*object_region)(void* objects, int index) = find("object_list_get");
  void (*object_set)(void* objects, int index, void* region) = find("object_list_set");
  void* (*object_properties)(void* objects, int index) = find("object_list_properties");
  void (*objects_release)(void**) = find("object_list_release");
  void (*property_set)(void* properties, const char* key, const char* value) = find("properties_set");

  int (*region_type)(const void* region) = find("region_get_type");
  void (*region_release)(void**) = find("region_release");
  void* (*rectangle_create)(float x, float y, float width, float height) = find("region_create_rectangle");
  void (*rectangle_get)(const void* region, float*, float*, float*, float*) = find("region_get_rectangle");
  int (*polygon_count)(const void* region) = find("region_get_polygon_count");
  void (*polygon_point)(const void* region, int index, float* x, float* y) = find("region_get_polygon_point");
  void* (*mask_create)(int x, int y, int width, int height) = find("region_create_mask");
  void (*mask_header)(const void* region, int*, int*, int*, int*) = find("region_get_mask_header");
  char* (*mask_row)(void* region, int row) = find("region_write_mask_row");
};

}  // namespace saccade::trax
