#pragma once

#include <QDir>
#include <QFileInfo>

#include "core/io/open.h"

namespace sounder {

inline QString to_qt_path(const std::string& path) { return QFile::decodeName(path.c_str()); }
inline std::string from_qt_path(const QString& path) {
  return QFile::encodeName(path).toStdString();
}

inline Source source_from(const QStringList& files) {
  Source source;
  for (const QString& file : files) source.paths.push_back(from_qt_path(file));
  return source;
}

/// "run.nc", or "run_001.nc and 11 more".
inline QString name_of(const Source& source) {
  const QString first = QFileInfo(QDir::cleanPath(to_qt_path(source.paths.front()))).fileName();
  return source.paths.size() == 1 ? first
                                  : first + QString(" and %1 more").arg(source.paths.size() - 1);
}

}  // namespace sounder
