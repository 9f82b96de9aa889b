# cmake -DTO=FOLDER -P fetch_samples.cmake puts NOAA's data sets for Ferret into FOLDER.
# conda-forge has no package of them, so they are taken out of Debian's.

set(work ${TO}.part)
file(DOWNLOAD http://deb.debian.org/debian/pool/main/f/ferret-vis/ferret-datasets_7.6.0-5_all.deb
     ${work}/samples.deb
     EXPECTED_HASH SHA256=e5770222647ebfe2ab77b845e07a7e05cb6fed7b12dec9ae287a1f8046031744)
file(ARCHIVE_EXTRACT INPUT ${work}/samples.deb DESTINATION ${work})
file(ARCHIVE_EXTRACT INPUT ${work}/data.tar.xz DESTINATION ${work})
file(COPY ${work}/usr/share/doc/ferret-datasets/copyright
     DESTINATION ${work}/usr/share/ferret-vis/data)
file(RENAME ${work}/usr/share/ferret-vis/data ${TO})
file(REMOVE_RECURSE ${work})
