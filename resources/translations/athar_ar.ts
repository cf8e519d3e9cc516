<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="ar" sourcelanguage="en">
<context>
    <name>AlignAndMerge</name>
    <message>
        <source>A synchronising program has left a second copy of this project&apos;s database, which may hold work done on another computer. Merge it into this one?</source>
        <translation>ترك برنامج المزامنة نسخة ثانية من قاعدة بيانات هذا المشروع، وقد يكون فيها عمل أُنجز على حاسوب آخر. أتريد دمجها في هذا المشروع؟</translation>
    </message>
    <message>
        <source>The ticked lines are approved in your name, with this text. Undo takes them all back.</source>
        <translation>تُعتمد الأسطر المحددة باسمك بهذا النص. والتراجع يلغيها كلها.</translation>
    </message>
    <message>
        <source>You have each decided these lines differently. They wait for review until you choose.</source>
        <translation>اختلف قرارك وقرار زميلك في هذه الأسطر، فتبقى في انتظار المراجعة حتى ترجّح.</translation>
    </message>
    <message>
        <source>Approve the imported text</source>
        <translation>اعتماد النص المستورد</translation>
    </message>
    <message>
        <source>&amp;Merge a colleague&apos;s copy…</source>
        <translation>دمج نسخة زميل…</translation>
    </message>
    <message>
        <source>List the imported corrections</source>
        <translation>عرض التصحيحات المستوردة</translation>
    </message>
    <message>
        <source>Choose your colleague&apos;s copy of this project</source>
        <translation>اختر نسخة زميلك من هذا المشروع</translation>
    </message>
    <message>
        <source>What is left over</source>
        <translation>ما لم يُوزَّع</translation>
    </message>
    <message>
        <source>Lines in conflict</source>
        <translation>الأسطر المختلَف فيها</translation>
    </message>
    <message>
        <source>The imported files have another text for these lines. At each line you can use or reject it.</source>
        <translation>في الملفات المستوردة نص آخر لهذه الأسطر، ولك عند كل سطر أن تأخذ به أو ترفضه.</translation>
    </message>
    <message>
        <source>In this project</source>
        <translation>في هذا المشروع</translation>
    </message>
    <message>
        <source>Imported</source>
        <translation>المستورد</translation>
    </message>
    <message>
        <source>Imported corrections</source>
        <translation>التصحيحات المستوردة</translation>
    </message>
    <message>
        <source>No unreviewed line of this page has imported text.</source>
        <translation>ليس لأي سطر غير مراجَع في هذه الصفحة نص مستورد.</translation>
    </message>
    <message>
        <source>Double-click a row to go to its line.</source>
        <translation>انقر صفًّا مرتين للانتقال إلى سطره.</translation>
    </message>
    <message>
        <source>Approve this page&apos;s impor&amp;ted text…</source>
        <translation>اعتماد النص المستورد لهذه الصفحة…</translation>
    </message>
    <message>
        <source>Lay a t&amp;yped transcription over the lines…</source>
        <translation>توزيع نص منسوخ على الأسطر…</translation>
    </message>
    <message>
        <source>Choose your transcription: Word, text, TEI or HTML</source>
        <translation>اختر نصك المنسوخ: Word أو نص أو TEI أو HTML</translation>
    </message>
    <message>
        <source>found no line; it follows this one</source>
        <translation>لم يوجد له سطر، وموضعه بعد هذا</translation>
    </message>
    <message>
        <source>found no text</source>
        <translation>لم يوجد له نص</translation>
    </message>
    <message>
        <source>found no line</source>
        <translation>لم يوجد له سطر</translation>
    </message>
</context>
<context>
    <name>BackupsAndCheckpoints</name>
    <message>
        <source>The backup becomes a new project. Nothing is overwritten.</source>
        <translation>تصير النسخة الاحتياطية مشروعًا جديدًا، ولا يُكتب فوق شيء.</translation>
    </message>
    <message>
        <source>Restore a &amp;backup…</source>
        <translation>استعادة نسخة احتياطية…</translation>
    </message>
    <message>
        <source>Restore as</source>
        <translation>الاستعادة باسم</translation>
    </message>
    <message>
        <source>There are no backups on this computer yet.</source>
        <translation>لا نسخ احتياطية على هذا الحاسوب بعد.</translation>
    </message>
    <message>
        <source>Restore a backup</source>
        <translation>استعادة نسخة احتياطية</translation>
    </message>
    <message>
        <source>{0} restored</source>
        <translation>{0} المستعاد</translation>
    </message>
    <message>
        <source>Restoring</source>
        <translation>الاستعادة</translation>
    </message>
    <message>
        <source>No backup of {0} was made. {1}</source>
        <translation>لم تُحفظ نسخة احتياطية من {0}. {1}</translation>
    </message>
</context>
<context>
    <name>BookPages</name>
    <message>
        <source>The edition&apos;s pages</source>
        <translation>صفحات النشرة</translation>
    </message>
</context>
<context>
    <name>ChangeQueue</name>
    <message>
        <source>A change that waited to be saved was not made. {0}</source>
        <translation>لم يُنفَّذ تغيير كان ينتظر الحفظ. {0}</translation>
    </message>
    <message>
        <source>What you typed is not saved yet. {0}</source>
        <translation>لم يُحفظ ما كتبته بعد. {0}</translation>
    </message>
    <message>
        <source>Page {0}, line {1}.</source>
        <translation>الصفحة {0}، السطر {1}.</translation>
    </message>
</context>
<context>
    <name>CharacterPicker</name>
    <message>
        <source>Fatha</source>
        <translation>فتحة</translation>
    </message>
    <message>
        <source>Damma</source>
        <translation>ضمة</translation>
    </message>
    <message>
        <source>Kasra</source>
        <translation>كسرة</translation>
    </message>
    <message>
        <source>Fathatan</source>
        <translation>تنوين فتح</translation>
    </message>
    <message>
        <source>Dammatan</source>
        <translation>تنوين ضم</translation>
    </message>
    <message>
        <source>Kasratan</source>
        <translation>تنوين كسر</translation>
    </message>
    <message>
        <source>Shadda</source>
        <translation>شدة</translation>
    </message>
    <message>
        <source>Sukun</source>
        <translation>سكون</translation>
    </message>
    <message>
        <source>Dagger alif</source>
        <translation>ألف خنجرية</translation>
    </message>
    <message>
        <source>Madda</source>
        <translation>مدة</translation>
    </message>
    <message>
        <source>Hamza above</source>
        <translation>همزة فوق الحرف</translation>
    </message>
    <message>
        <source>Hamza below</source>
        <translation>همزة تحت الحرف</translation>
    </message>
    <message>
        <source>Hamza</source>
        <translation>همزة على السطر</translation>
    </message>
    <message>
        <source>Alif wasla</source>
        <translation>ألف وصل</translation>
    </message>
    <message>
        <source>Alif with madda</source>
        <translation>ألف عليها مدة</translation>
    </message>
    <message>
        <source>Comma</source>
        <translation>فاصلة</translation>
    </message>
    <message>
        <source>Semicolon</source>
        <translation>فاصلة منقوطة</translation>
    </message>
    <message>
        <source>Question mark</source>
        <translation>علامة استفهام</translation>
    </message>
    <message>
        <source>Opening quotation mark</source>
        <translation>فتح التنصيص</translation>
    </message>
    <message>
        <source>Closing quotation mark</source>
        <translation>إغلاق التنصيص</translation>
    </message>
    <message>
        <source>Undotted ba</source>
        <translation>باء غير منقوطة</translation>
    </message>
    <message>
        <source>Undotted fa</source>
        <translation>فاء غير منقوطة</translation>
    </message>
    <message>
        <source>Undotted qaf</source>
        <translation>قاف غير منقوطة</translation>
    </message>
    <message>
        <source>Undotted nun</source>
        <translation>نون غير منقوطة</translation>
    </message>
    <message>
        <source>Maghribi fa</source>
        <translation>فاء مغربية</translation>
    </message>
    <message>
        <source>Maghribi qaf</source>
        <translation>قاف مغربية</translation>
    </message>
    <message>
        <source>Qaf with three dots</source>
        <translation>قاف بثلاث نقط</translation>
    </message>
    <message>
        <source>Kaf with three dots</source>
        <translation>كاف بثلاث نقط</translation>
    </message>
    <message>
        <source>Persian pe</source>
        <translation>باء فارسية</translation>
    </message>
    <message>
        <source>Persian che</source>
        <translation>جيم فارسية</translation>
    </message>
    <message>
        <source>Persian zhe</source>
        <translation>زاي فارسية</translation>
    </message>
    <message>
        <source>Persian gaf</source>
        <translation>كاف فارسية مجهورة</translation>
    </message>
    <message>
        <source>Persian kaf</source>
        <translation>كاف بالرسم الفارسي</translation>
    </message>
    <message>
        <source>Persian ye</source>
        <translation>ياء فارسية</translation>
    </message>
    <message>
        <source>Persian he with ye above</source>
        <translation>هاء فوقها ياء الإضافة</translation>
    </message>
    <message>
        <source>Fa with three dots</source>
        <translation>فاء بثلاث نقط</translation>
    </message>
    <message>
        <source>Jawi nga</source>
        <translation>عين جاوية بثلاث نقط</translation>
    </message>
    <message>
        <source>Jawi nya</source>
        <translation>نون جاوية بثلاث نقط</translation>
    </message>
    <message>
        <source>Jawi ga</source>
        <translation>كاف جاوية منقوطة</translation>
    </message>
    <message>
        <source>End of a Qur&apos;anic verse</source>
        <translation>علامة رأس الآية</translation>
    </message>
</context>
<context>
    <name>ChoiceBar</name>
    <message>
        <source>Word choices</source>
        <translation>وجوه الكلمة</translation>
    </message>
    <message>
        <source>leave out</source>
        <translation>إسقاطها</translation>
    </message>
</context>
<context>
    <name>ClosingQuestions</name>
    <message>
        <source>The project is busy. It will close as soon as your last changes are saved.</source>
        <translation>المشروع مشغول، وسيُغلق حالما تُحفظ تغييراتك الأخيرة.</translation>
    </message>
    <message>
        <source>Close, and lose them</source>
        <translation>إغلاق دون حفظ</translation>
    </message>
    <message>
        <source>Athar has not finished: {0}. Stop that, and close?</source>
        <translation>لم يفرغ «أثر» من: {0}. أتريد إيقاف ذلك والإغلاق؟</translation>
    </message>
    <message>
        <source>Changes not saved yet: {0}</source>
        <translation>تغييرات لم تُحفظ بعد: {0}</translation>
    </message>
</context>
<context>
    <name>CollationScreen</name>
    <message>
        <source>Give a &amp;reason</source>
        <translation>كتابة تعليل</translation>
    </message>
    <message>
        <source>Ne&amp;xt open place</source>
        <translation>الموضع المفتوح التالي</translation>
    </message>
    <message>
        <source>Pre&amp;vious open place</source>
        <translation>الموضع المفتوح السابق</translation>
    </message>
    <message>
        <source>Show in the &amp;manuscript</source>
        <translation>عرضه في المخطوط</translation>
    </message>
    <message>
        <source>Ad&amp;opt a reading</source>
        <translation>إثبات ما في نسخة</translation>
    </message>
    <message>
        <source>Correct a m&amp;isreading</source>
        <translation>تصحيح خطأ قراءة</translation>
    </message>
    <message>
        <source>The witnesses at this place</source>
        <translation>النسخ في هذا الموضع</translation>
    </message>
    <message>
        <source>Reason</source>
        <translation>التعليل</translation>
    </message>
    <message>
        <source>The reason for your decision, if you wish (R)</source>
        <translation>تعليل اختيارك إن شئت (R)</translation>
    </message>
    <message>
        <source>Witnesses</source>
        <translation>النسخ</translation>
    </message>
    <message>
        <source>Commands</source>
        <translation>الأوامر</translation>
    </message>
    <message>
        <source>Add another manuscript&apos;s project, or an edition, to compare this one with word by word.</source>
        <translation>أضف مشروع مخطوط آخر، أو طبعة، لمقابلة هذا المخطوط به كلمة كلمة.</translation>
    </message>
    <message>
        <source>No other witnesses yet</source>
        <translation>لا نسخ أخرى بعد</translation>
    </message>
    <message>
        <source>There are no such places.</source>
        <translation>لا مواضع بهذه الصفة.</translation>
    </message>
    <message>
        <source>The collation was stopped.</source>
        <translation>أُوقفت المقابلة.</translation>
    </message>
    <message>
        <source>Collating…</source>
        <translation>جارٍ إجراء المقابلة…</translation>
    </message>
    <message>
        <source>Places: {0}. Open: {1}. Out of date: {2}.</source>
        <translation>المواضع: {0}. المفتوح: {1}. ما يحتاج تحديثًا: {2}.</translation>
    </message>
    <message>
        <source>There is no open place further on.</source>
        <translation>لا موضع مفتوح في هذا الاتجاه.</translation>
    </message>
</context>
<context>
    <name>ContentsList</name>
    <message>
        <source>Contents</source>
        <translation>المحتويات</translation>
    </message>
</context>
<context>
    <name>CorrectionForm</name>
    <message>
        <source>That witness has no lines here that Athar can correct.</source>
        <translation>ليس لتلك النسخة هنا سطور يمكن تصحيحها في أثر.</translation>
    </message>
    <message>
        <source>I have checked every word shown here against the ink: &amp;approve</source>
        <translation>قابلتُ كل كلمة هنا بصورة السطر: اعتماد</translation>
    </message>
    <message>
        <source>Correct this manuscript&apos;s transcription</source>
        <translation>تصحيح نسخ الأصل</translation>
    </message>
    <message>
        <source>Type what the scribe wrote, even if it is wrong.</source>
        <translation>اكتب ما كتبه الناسخ وإن كان خطأً.</translation>
    </message>
    <message>
        <source>Correct the transcription of {0}</source>
        <translation>تصحيح نص النسخة {0}</translation>
    </message>
    <message>
        <source>It is saved in that witness&apos;s own project.</source>
        <translation>يُحفظ التصحيح في مشروع تلك النسخة.</translation>
    </message>
</context>
<context>
    <name>CurrentLineView</name>
    <message>
        <source>The line&apos;s ink</source>
        <translation>صورة السطر</translation>
    </message>
    <message>
        <source>This line came without an outline, so its ink cannot be shown.</source>
        <translation>جاء هذا السطر بلا حدود، فلا يمكن عرض صورته.</translation>
    </message>
</context>
<context>
    <name>CurrentWord</name>
    <message>
        <source>The word: visual reading or proposal</source>
        <translation>الكلمة: قراءة الرسم أو المقترح</translation>
    </message>
    <message>
        <source>The line: visual reading or proposal</source>
        <translation>السطر: قراءة الرسم أو المقترح</translation>
    </message>
    <message>
        <source>Take word choice {0}</source>
        <translation>إثبات الوجه {0}</translation>
    </message>
    <message>
        <source>{0} or {1}</source>
        <translation>{0} أو {1}</translation>
    </message>
    <message>
        <source>{0} or {1} · visual reading</source>
        <translation>{0} أو {1} · قراءة الرسم</translation>
    </message>
    <message>
        <source>Type the word, or type only its right letter and press Tab.</source>
        <translation>اكتب الكلمة، أو اكتب حرفها الصحيح وحده ثم اضغط Tab.</translation>
    </message>
    <message>
        <source>{0} selects the next doubtful word. Hold Alt to select any word by its number.</source>
        <translation>اضغط {0} لتحديد الكلمة التالية المشكوك فيها، أو Alt مع رقم أي كلمة لتحديدها.</translation>
    </message>
    <message>
        <source>No word is marked, but any may be wrong. Hold Alt to select one by its number.</source>
        <translation>لا كلمة مشكوكًا فيها، والخطأ مع ذلك وارد. اضغط Alt مع رقم الكلمة لتحديدها.</translation>
    </message>
    <message>
        <source>Here the proposal and the visual reading are the same.</source>
        <translation>المقترح هنا موافق لقراءة الرسم.</translation>
    </message>
</context>
<context>
    <name>DescriptionForm</name>
    <message>
        <source>&amp;Describe the manuscript…</source>
        <translation>وصف المخطوط…</translation>
    </message>
    <message>
        <source>Title:</source>
        <translation>العنوان:</translation>
    </message>
    <message>
        <source>Author:</source>
        <translation>المؤلف:</translation>
    </message>
    <message>
        <source>Repository:</source>
        <translation>الخزانة:</translation>
    </message>
    <message>
        <source>Its city:</source>
        <translation>المدينة:</translation>
    </message>
    <message>
        <source>Shelfmark:</source>
        <translation>رقم الحفظ:</translation>
    </message>
    <message>
        <source>Siglum:</source>
        <translation>الرمز:</translation>
    </message>
    <message>
        <source>Scribe:</source>
        <translation>الناسخ:</translation>
    </message>
    <message>
        <source>Hijri date:</source>
        <translation>تاريخ النسخ بالهجري:</translation>
    </message>
    <message>
        <source>Hands:</source>
        <translation>الخط:</translation>
    </message>
    <message>
        <source>Editor:</source>
        <translation>المحقق:</translation>
    </message>
    <message>
        <source>Licence:</source>
        <translation>الرخصة:</translation>
    </message>
    <message>
        <source>Mark folios with r and v, rather than و and ظ</source>
        <translation>ترقيم الأوراق بحرفي r وv بدل «و» و«ظ»</translation>
    </message>
    <message>
        <source>All this heads the TEI, Word and PDF editions. Witnesses are added and removed in Collation.</source>
        <translation>يُذكر هذا كله في صدر ملفات TEI وWord وPDF. وتُضاف النسخ وتُزال في «المقابلة».</translation>
    </message>
    <message>
        <source>The manuscript</source>
        <translation>المخطوط</translation>
    </message>
    <message>
        <source>Other witnesses:</source>
        <translation>النسخ الأخرى:</translation>
    </message>
</context>
<context>
    <name>DesignPanel</name>
    <message>
        <source>Publisher, place and year</source>
        <translation>الناشر والمكان والسنة</translation>
    </message>
    <message>
        <source>Number the paragraphs</source>
        <translation>ترقيم الفقرات</translation>
    </message>
    <message>
        <source>Show the witnesses&apos; folios</source>
        <translation>إظهار أرقام أوراق النسخ</translation>
    </message>
    <message>
        <source>Table of contents</source>
        <translation>فهرس المحتويات</translation>
    </message>
    <message>
        <source>Imprint:</source>
        <translation>بيانات النشر:</translation>
    </message>
    <message>
        <source>The project is read-only, so these choices last only until you close it.</source>
        <translation>المشروع للقراءة فقط، فلا تبقى هذه الاختيارات بعد إغلاقه.</translation>
    </message>
    <message>
        <source>Design</source>
        <translation>الإخراج</translation>
    </message>
    <message>
        <source>17 × 24 cm</source>
        <translation>17 × 24 سم</translation>
    </message>
    <message>
        <source>Royal octavo</source>
        <translation>القطع الملكي (Royal)</translation>
    </message>
    <message>
        <source>US Letter</source>
        <translation>القطع الأمريكي (Letter)</translation>
    </message>
    <message>
        <source>Qur&apos;an</source>
        <translation>الآيات</translation>
    </message>
    <message>
        <source>Hadith</source>
        <translation>الأحاديث</translation>
    </message>
    <message>
        <source>Verse</source>
        <translation>الأشعار</translation>
    </message>
    <message>
        <source>Persons</source>
        <translation>الأعلام</translation>
    </message>
    <message>
        <source>Places</source>
        <translation>الأماكن</translation>
    </message>
    <message>
        <source>Groups</source>
        <translation>الفِرق والجماعات</translation>
    </message>
    <message>
        <source>Books</source>
        <translation>الكتب</translation>
    </message>
    <message>
        <source>Style:</source>
        <translation>أسلوب الحواشي:</translation>
    </message>
    <message>
        <source>Page size:</source>
        <translation>القطع:</translation>
    </message>
    <message>
        <source>Use a font&apos;s file…</source>
        <translation>استعمال ملف خط…</translation>
    </message>
    <message>
        <source>Font:</source>
        <translation>الخط:</translation>
    </message>
    <message>
        <source>Font size:</source>
        <translation>حجم الخط:</translation>
    </message>
    <message>
        <source>Numerals:</source>
        <translation>الأرقام:</translation>
    </message>
    <message>
        <source>{0} points</source>
        <translation>{0} بنط</translation>
    </message>
    <message>
        <source>Indexes</source>
        <translation>الفهارس</translation>
    </message>
    <message>
        <source>Choose a font&apos;s file</source>
        <translation>اختر ملف خط</translation>
    </message>
    <message>
        <source>Fonts (*.ttf *.otf)</source>
        <translation>الخطوط (*.ttf *.otf)</translation>
    </message>
</context>
<context>
    <name>DetailField</name>
    <message>
        <source>Reference</source>
        <translation>التخريج</translation>
    </message>
    <message>
        <source>Standard form</source>
        <translation>الصيغة الموحدة</translation>
    </message>
    <message>
        <source>Offers</source>
        <translation>المقترحات</translation>
    </message>
    <message>
        <source>Looking…</source>
        <translation>جارٍ البحث…</translation>
    </message>
    <message>
        <source>Choose with the arrow keys or a click, or type your own.</source>
        <translation>اختر بالأسهم أو بالنقر، أو اكتب ما تشاء.</translation>
    </message>
    <message>
        <source>No verse with these words was found.</source>
        <translation>لم يُعثر على آية فيها هذه الكلمات.</translation>
    </message>
    <message>
        <source>No text of the library has these words.</source>
        <translation>ليس في نصوص المكتبة هذه الكلمات.</translation>
    </message>
    <message>
        <source>What you enter here will be offered next time.</source>
        <translation>ما تكتبه هنا يُعرض عليك في المرة القادمة.</translation>
    </message>
</context>
<context>
    <name>EditCommands</name>
    <message>
        <source>&amp;Undo</source>
        <translation>تراجع</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>إعادة</translation>
    </message>
    <message>
        <source>Cu&amp;t</source>
        <translation>قص</translation>
    </message>
    <message>
        <source>&amp;Copy</source>
        <translation>نسخ</translation>
    </message>
    <message>
        <source>&amp;Paste</source>
        <translation>لصق</translation>
    </message>
    <message>
        <source>Select &amp;all</source>
        <translation>تحديد الكل</translation>
    </message>
    <message numerus="yes">
        <source>Only the %n page(s) around the cursor are selected.</source>
        <translation>
            <numerusform>لم تُحدَّد أي صفحة.</numerusform>
            <numerusform>لم تُحدَّد إلا الصفحة التي فيها المؤشر.</numerusform>
            <numerusform>لم تُحدَّد إلا الصفحتان اللتان حول المؤشر.</numerusform>
            <numerusform>لم تُحدَّد إلا %n صفحات حول المؤشر.</numerusform>
            <numerusform>لم تُحدَّد إلا %n صفحة حول المؤشر.</numerusform>
            <numerusform>لم تُحدَّد إلا %n صفحة حول المؤشر.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>EditedLinesDialog</name>
    <message>
        <source>Lines that were edited after they were decided: {0}. An edit is exported only once you have approved it.</source>
        <translation>الأسطر التي عُدِّلت بعد مراجعتها: {0}. ولا يُصدَّر التعديل حتى تعتمده.</translation>
    </message>
    <message>
        <source>Go to the first of them</source>
        <translation>الانتقال إلى أولها</translation>
    </message>
    <message>
        <source>Export without these edits</source>
        <translation>التصدير دون هذه التعديلات</translation>
    </message>
    <message>
        <source>Edits wait for review</source>
        <translation>تعديلات تنتظر المراجعة</translation>
    </message>
    <message>
        <source>The export would have</source>
        <translation>ما سيُصدَّر</translation>
    </message>
    <message>
        <source>Your edit</source>
        <translation>تعديلك</translation>
    </message>
</context>
<context>
    <name>EditedTextBox</name>
    <message>
        <source>The edited text</source>
        <translation>النص المحرَّر</translation>
    </message>
</context>
<context>
    <name>EditedTextState</name>
    <message>
        <source>That cannot stand there just as you typed it. The text shows what is kept.</source>
        <translation>لا يمكن إثبات ذلك هنا كما كتبته تمامًا. النص المعروض هو المحفوظ.</translation>
    </message>
</context>
<context>
    <name>EditionScreen</name>
    <message>
        <source>Contents, design and indexes</source>
        <translation>المحتويات والإخراج والفهارس</translation>
    </message>
    <message>
        <source>Contents</source>
        <translation>المحتويات</translation>
    </message>
    <message>
        <source>Design</source>
        <translation>الإخراج</translation>
    </message>
    <message>
        <source>Indexes</source>
        <translation>الفهارس</translation>
    </message>
    <message>
        <source>&amp;Diplomatic</source>
        <translation>نص طبق الأصل</translation>
    </message>
    <message>
        <source>Setting the pages…</source>
        <translation>جارٍ تنضيد الصفحات…</translation>
    </message>
    <message>
        <source>Between the pages and the pane&amp;l</source>
        <translation>التنقل بين الصفحات واللوحة</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>إعادة المحاولة</translation>
    </message>
    <message>
        <source>Use Athar&apos;s own font</source>
        <translation>استعمال خط أثر</translation>
    </message>
    <message>
        <source>The pages cannot be set</source>
        <translation>تعذّر تنضيد الصفحات</translation>
    </message>
    <message>
        <source>Re&amp;ading text</source>
        <translation>النص المحرَّر</translation>
    </message>
    <message>
        <source>Dotted words are unreviewed. A click on a word leads to its line, and Enter to the marked line.</source>
        <translation>ما تحته نقاط لم يُراجَع. انقر كلمة لتنتقل إلى سطرها، أو اضغط Enter لتنتقل إلى السطر المحدَّد.</translation>
    </message>
</context>
<context>
    <name>EntryLabel</name>
    <message>
        <source>The entry as it will print</source>
        <translation>الحاشية كما ستُطبع</translation>
    </message>
</context>
<context>
    <name>EvidenceList</name>
    <message>
        <source>Other readings</source>
        <translation>القراءات الأخرى</translation>
    </message>
</context>
<context>
    <name>ExportCommand</name>
    <message>
        <source>&amp;Export…</source>
        <translation>تصدير…</translation>
    </message>
    <message>
        <source>Exported to {0}. {1}</source>
        <translation>صُدِّر إلى {0}. {1}</translation>
    </message>
    <message>
        <source>Only a part was exported to {0}; the notice says what is missing.</source>
        <translation>لم يُصدَّر إلى {0} إلا بعضه، وفي التنبيه بيان الناقص.</translation>
    </message>
    <message>
        <source>Nothing was exported to {0}; the notice says why.</source>
        <translation>لم يُصدَّر شيء إلى {0}، وفي التنبيه بيان السبب.</translation>
    </message>
    <message>
        <source>Exporting</source>
        <translation>التصدير</translation>
    </message>
</context>
<context>
    <name>ExportDialog</name>
    <message>
        <source>Style</source>
        <translation>أسلوب الحواشي</translation>
    </message>
    <message>
        <source>&amp;Diplomatic text, line by line</source>
        <translation>نص طبق الأصل، سطرًا سطرًا</translation>
    </message>
    <message>
        <source>With every &amp;reading and decision</source>
        <translation>مع كل قراءة وقرار</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>تصدير</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>الصيغة</translation>
    </message>
    <message>
        <source>Every format marks the lines that are unreviewed, doubtful or illegible.</source>
        <translation>كل صيغة تميّز الأسطر غير المراجَعة والمشكوك فيها وغير المقروءة.</translation>
    </message>
    <message>
        <source>Options</source>
        <translation>الخيارات</translation>
    </message>
    <message>
        <source>What to export</source>
        <translation>ما يُصدَّر</translation>
    </message>
    <message>
        <source>The font, the indexes and the rest are chosen in the Edition view.</source>
        <translation>يُختار الخط والفهارس وسائر الإخراج في «النشرة».</translation>
    </message>
    <message>
        <source>A page is exported whole, even if a section has only a part of it.</source>
        <translation>تُصدَّر الصفحة كاملة وإن لم يكن في القسم إلا بعضها.</translation>
    </message>
    <message>
        <source>This format has no options.</source>
        <translation>ليس لهذه الصيغة خيارات.</translation>
    </message>
    <message>
        <source>Put the manuscript&apos;s images into the site?</source>
        <translation>أتُدرَج صور المخطوط في الموقع؟</translation>
    </message>
    <message>
        <source>The text then stands beside its page. The rights to the images are usually the library&apos;s: include them only if you may publish them.</source>
        <translation>يظهر النص حينئذ بجانب صفحته. وحقوق الصور في الغالب للمكتبة الحافظة، فلا تدرجها إلا إذا كان لك أن تنشرها.</translation>
    </message>
    <message>
        <source>&amp;Without images</source>
        <translation>من غير صور</translation>
    </message>
    <message>
        <source>&amp;Include the images</source>
        <translation>إدراج الصور</translation>
    </message>
    <message>
        <source>Export to a folder</source>
        <translation>تصدير إلى مجلد</translation>
    </message>
</context>
<context>
    <name>ExportOffer</name>
    <message>
        <source>&amp;Open it</source>
        <translation>فتحه</translation>
    </message>
    <message>
        <source>&amp;Show its folder</source>
        <translation>عرض مجلده</translation>
    </message>
    <message>
        <source>The export is ready: {0}</source>
        <translation>تم التصدير: {0}</translation>
    </message>
    <message>
        <source>{0} is no longer there.</source>
        <translation>لم يعد {0} في موضعه.</translation>
    </message>
    <message>
        <source>This computer has no program that opens {0}.</source>
        <translation>ليس في هذا الحاسوب برنامج يفتح {0}.</translation>
    </message>
</context>
<context>
    <name>FilterBar</name>
    <message>
        <source>Kind of difference</source>
        <translation>نوع الفرق</translation>
    </message>
    <message>
        <source>All kinds</source>
        <translation>كل الأنواع</translation>
    </message>
    <message>
        <source>Witness</source>
        <translation>النسخة</translation>
    </message>
    <message>
        <source>All witnesses</source>
        <translation>كل النسخ</translation>
    </message>
    <message>
        <source>State</source>
        <translation>الحالة</translation>
    </message>
    <message>
        <source>All states</source>
        <translation>كل الحالات</translation>
    </message>
    <message>
        <source>While these are hidden, the entries that you make leave them out too.</source>
        <translation>ما دامت مخفية فلا تُذكر في الحواشي التي تقيّدها.</translation>
    </message>
    <message>
        <source>Spellings ({0})</source>
        <translation>فروق الإملاء ({0})</translation>
    </message>
    <message>
        <source>Misreadings ({0})</source>
        <translation>أخطاء القراءة ({0})</translation>
    </message>
</context>
<context>
    <name>HeadingField</name>
    <message>
        <source>Heading in the index</source>
        <translation>المدخل في الفهرس</translation>
    </message>
</context>
<context>
    <name>HistoryView</name>
    <message>
        <source>History</source>
        <translation>السجل</translation>
    </message>
    <message>
        <source>Approved</source>
        <translation>اعتُمد</translation>
    </message>
    <message>
        <source>Marked doubtful</source>
        <translation>عُدَّ مشكوكًا فيه</translation>
    </message>
    <message>
        <source>Marked illegible</source>
        <translation>عُدَّ غير مقروء</translation>
    </message>
    <message>
        <source>Marked unreviewed</source>
        <translation>عُدَّ غير مراجَع</translation>
    </message>
    <message>
        <source>for “{0}”</source>
        <translation>بدل «{0}»</translation>
    </message>
    <message>
        <source>Took a reading ({0})</source>
        <translation>إثبات قراءة ({0})</translation>
    </message>
    <message>
        <source>Rejected a reading ({0})</source>
        <translation>ردّ قراءة ({0})</translation>
    </message>
    <message>
        <source>Typed over an edit made in another window</source>
        <translation>كُتب فوق تعديل جرى في نافذة أخرى</translation>
    </message>
    <message>
        <source>Replaced words in the decided text</source>
        <translation>استُبدلت كلمات في النص المراجَع</translation>
    </message>
    <message>
        <source>Replaced words in the unapproved text</source>
        <translation>استُبدلت كلمات في النص غير المعتمد</translation>
    </message>
    <message>
        <source>Joined with a colleague&apos;s copy</source>
        <translation>دُمج مع نسخة زميل</translation>
    </message>
    <message>
        <source>Undid an entry</source>
        <translation>تراجُع عن إجراء</translation>
    </message>
    <message>
        <source>Nothing has happened to this line yet.</source>
        <translation>لم يجرِ على هذا السطر شيء بعد.</translation>
    </message>
    <message>
        <source>{0} in an imported file</source>
        <translation>{0} في ملف مستورد</translation>
    </message>
    <message>
        <source>{0} with an earlier outline</source>
        <translation>{0} بحدود سابقة</translation>
    </message>
    <message>
        <source>Noted a variant ({0})</source>
        <translation>قُيِّد فرق ({0})</translation>
    </message>
    <message>
        <source>Marked: {0}</source>
        <translation>وُسم: {0}</translation>
    </message>
    <message>
        <source>Removed a mark: {0}</source>
        <translation>أُزيل وسم: {0}</translation>
    </message>
    <message>
        <source>Read by {0}</source>
        <translation>قراءة النموذج {0}</translation>
    </message>
    <message>
        <source>Unapproved text at that time</source>
        <translation>النص غير المعتمد حينئذ</translation>
    </message>
    <message>
        <source>undone</source>
        <translation>ملغى</translation>
    </message>
</context>
<context>
    <name>IndexPanel</name>
    <message>
        <source>Index</source>
        <translation>الفهرس</translation>
    </message>
    <message>
        <source>Persons</source>
        <translation>الأعلام</translation>
    </message>
    <message>
        <source>Places</source>
        <translation>الأماكن</translation>
    </message>
    <message>
        <source>Groups</source>
        <translation>الفِرق والجماعات</translation>
    </message>
    <message>
        <source>Books</source>
        <translation>الكتب</translation>
    </message>
    <message>
        <source>Find a name</source>
        <translation>ابحث عن اسم</translation>
    </message>
    <message>
        <source>Take out</source>
        <translation>فصل</translation>
    </message>
    <message>
        <source>List what is selected under its own words again</source>
        <translation>إعادة ما حُدّد إلى مدخل بلفظه</translation>
    </message>
    <message>
        <source>Find more occurrences…</source>
        <translation>البحث عن مواضع أخرى…</translation>
    </message>
    <message>
        <source>Select the forms of one name, with Ctrl for several, and give them a heading.</source>
        <translation>حدّد صيغ الاسم الواحد بالنقر مع Ctrl، ثم اكتب المدخل الذي يجمعها.</translation>
    </message>
    <message>
        <source>No name has these letters.</source>
        <translation>لا اسم فيه هذه الحروف.</translation>
    </message>
    <message>
        <source>This index is empty. Mark a name once in the Text view, and it is listed here.</source>
        <translation>هذا الفهرس خالٍ. ضع وسمًا على الاسم مرة واحدة في «النص» فيظهر هنا.</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>تغيير الاسم</translation>
    </message>
    <message>
        <source>Gather</source>
        <translation>جمع</translation>
    </message>
    <message>
        <source>No heading needed to change.</source>
        <translation>لم يحتج أي مدخل إلى تغيير.</translation>
    </message>
    <message>
        <source>Changing the index</source>
        <translation>تعديل الفهرس</translation>
    </message>
    <message numerus="yes">
        <source>%n occurrence(s) put under {0}.</source>
        <translation>
            <numerusform>لم يُجعل موضع تحت {0}.</numerusform>
            <numerusform>جُعل موضع واحد تحت {0}.</numerusform>
            <numerusform>جُعل موضعان تحت {0}.</numerusform>
            <numerusform>جُعلت %n مواضع تحت {0}.</numerusform>
            <numerusform>جُعل %n موضعًا تحت {0}.</numerusform>
            <numerusform>جُعل %n موضع تحت {0}.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n occurrence(s) taken out.</source>
        <translation>
            <numerusform>لم يُفصل أي موضع.</numerusform>
            <numerusform>فُصل موضع واحد.</numerusform>
            <numerusform>فُصل موضعان.</numerusform>
            <numerusform>فُصلت %n مواضع.</numerusform>
            <numerusform>فُصل %n موضعًا.</numerusform>
            <numerusform>فُصل %n موضع.</numerusform>
        </translation>
    </message>
    <message>
        <source>Looking for more occurrences</source>
        <translation>البحث عن مواضع أخرى</translation>
    </message>
    <message>
        <source>The text has no unmarked occurrence of {0}.</source>
        <translation>ليس في النص موضع غير موسوم فيه {0}.</translation>
    </message>
    <message numerus="yes">
        <source>%n occurrence(s) marked.</source>
        <translation>
            <numerusform>لم يوسم أي موضع.</numerusform>
            <numerusform>وُسم موضع واحد.</numerusform>
            <numerusform>وُسم موضعان.</numerusform>
            <numerusform>وُسمت %n مواضع.</numerusform>
            <numerusform>وُسم %n موضعًا.</numerusform>
            <numerusform>وُسم %n موضع.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>IndexTree</name>
    <message>
        <source>Headings of the index</source>
        <translation>مداخل الفهرس</translation>
    </message>
</context>
<context>
    <name>InkTable</name>
    <message>
        <source>Lines, with their ink</source>
        <translation>الأسطر وصورها</translation>
    </message>
</context>
<context>
    <name>JobBar</name>
    <message>
        <source>Progress</source>
        <translation>سير العمل</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>إلغاء</translation>
    </message>
    <message>
        <source>{0}: stopping</source>
        <translation>{0}: جارٍ الإيقاف</translation>
    </message>
    <message>
        <source>{0}: waiting</source>
        <translation>{0}: في الانتظار</translation>
    </message>
    <message>
        <source>{0}: {1} of {2}</source>
        <translation>{0}: {1} من {2}</translation>
    </message>
    <message>
        <source>Other jobs: {0}</source>
        <translation>مهام أخرى: {0}</translation>
    </message>
    <message>
        <source>Cancel “{0}”</source>
        <translation>إلغاء «{0}»</translation>
    </message>
</context>
<context>
    <name>LanguageModelCommands</name>
    <message>
        <source>The language model is changed.</source>
        <translation>تغيّر النموذج اللغوي.</translation>
    </message>
    <message>
        <source>The project now uses a model built from {0:,} words.</source>
        <translation>يستعمل المشروع الآن نموذجًا مبنيًّا من نصوص عدد كلماتها {0:,}.</translation>
    </message>
    <message>
        <source>no general language model</source>
        <translation>بلا نموذج لغوي عام</translation>
    </message>
    <message>
        <source>Loading the language model</source>
        <translation>تحميل النموذج اللغوي</translation>
    </message>
    <message>
        <source>Building a language model</source>
        <translation>بناء نموذج لغوي</translation>
    </message>
    <message>
        <source>language model: {0}</source>
        <translation>النموذج اللغوي: {0}</translation>
    </message>
    <message>
        <source>Choose an ARPA or kenlm model</source>
        <translation>اختر نموذجًا بصيغة ARPA أو kenlm</translation>
    </message>
    <message>
        <source>Use the &amp;classical Arabic model</source>
        <translation>استعمال نموذج العربية التراثية</translation>
    </message>
    <message>
        <source>Use a model from a &amp;file…</source>
        <translation>استعمال نموذج من ملف…</translation>
    </message>
    <message>
        <source>&amp;Build a model from texts…</source>
        <translation>بناء نموذج من نصوص…</translation>
    </message>
    <message>
        <source>Use &amp;only this project&apos;s words</source>
        <translation>الاقتصار على كلمات هذا المشروع</translation>
    </message>
    <message>
        <source>{0} withheld: it did harm on the approved lines</source>
        <translation>عُطِّل {0} لأنه زاد الخطأ في الأسطر المعتمدة</translation>
    </message>
    <message>
        <source>Choose texts: plain, mARkdown, TEI, Word, HTML or a zip</source>
        <translation>اختر نصوصًا: عادية أو mARkdown أو TEI أو Word أو HTML أو ملفًّا مضغوطًا</translation>
    </message>
</context>
<context>
    <name>LayoutBar</name>
    <message>
        <source>Click at one end of the writing, and then at the other.</source>
        <translation>انقر أحد طرفي الكتابة، ثم الطرف الآخر.</translation>
    </message>
    <message>
        <source>Click the piece that belongs with the chosen line.</source>
        <translation>انقر القطعة التي تتمم السطر المختار.</translation>
    </message>
    <message>
        <source>Body</source>
        <translation>المتن</translation>
    </message>
    <message>
        <source>Margin</source>
        <translation>الهامش</translation>
    </message>
    <message>
        <source>Header</source>
        <translation>رأس الصفحة</translation>
    </message>
    <message>
        <source>Footnotes</source>
        <translation>الحواشي</translation>
    </message>
    <message>
        <source>Catchword</source>
        <translation>التعقيبة</translation>
    </message>
    <message>
        <source>Other</source>
        <translation>غير ذلك</translation>
    </message>
    <message>
        <source>Draw a re&amp;gion</source>
        <translation>تحديد منطقة</translation>
    </message>
    <message>
        <source>&amp;First</source>
        <translation>إلى الأول</translation>
    </message>
    <message>
        <source>&amp;Last</source>
        <translation>إلى الآخر</translation>
    </message>
    <message>
        <source>Read by &amp;columns</source>
        <translation>القراءة عمودًا عمودًا</translation>
    </message>
    <message>
        <source>Read across, as &amp;verse</source>
        <translation>القراءة عرضًا كالشعر</translation>
    </message>
    <message>
        <source>&amp;All lines</source>
        <translation>كل الأسطر</translation>
    </message>
    <message>
        <source>The &amp;next line too</source>
        <translation>والسطر التالي معه</translation>
    </message>
    <message>
        <source>The &amp;previous line too</source>
        <translation>والسطر السابق معه</translation>
    </message>
    <message>
        <source>This &amp;region, or the next</source>
        <translation>هذه المنطقة أو التي تليها</translation>
    </message>
    <message>
        <source>T&amp;ype</source>
        <translation>النوع</translation>
    </message>
    <message>
        <source>Reading &amp;order</source>
        <translation>ترتيب القراءة</translation>
    </message>
    <message>
        <source>Sele&amp;ct</source>
        <translation>اختيار</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>تراجع</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>إعادة</translation>
    </message>
    <message>
        <source>Find this page&apos;s lines ag&amp;ain</source>
        <translation>إعادة كشف أسطر هذه الصفحة</translation>
    </message>
    <message>
        <source>Choose its type. Drag a rectangle, or click its corners and press Enter.</source>
        <translation>اختر نوعها، ثم اسحب مستطيلًا أو انقر زواياها واضغط Enter.</translation>
    </message>
    <message>
        <source>Click where a line is to be divided, or drag a stroke down through many.</source>
        <translation>انقر حيث يُقسم السطر، أو اسحب خطًا يقطع عدة أسطر.</translation>
    </message>
    <message>
        <source>A region is selected. Drag its corners or edges, change its type, or delete it.</source>
        <translation>اخترت منطقة. اسحب زواياها أو أضلاعها، أو غيّر نوعها، أو احذفها.</translation>
    </message>
    <message>
        <source>Lines selected: {0}. Change their type or their order.</source>
        <translation>الأسطر المختارة: {0}. غيّر نوعها أو ترتيبها.</translation>
    </message>
    <message>
        <source>Click a line or a region&apos;s label, or drag around many lines. The right button moves the page.</source>
        <translation>انقر سطرًا أو اسم منطقة، أو اسحب حول عدة أسطر. الزر الأيمن يحرّك الصفحة.</translation>
    </message>
    <message>
        <source>Region</source>
        <translation>المنطقة</translation>
    </message>
    <message>
        <source>&amp;Flip</source>
        <translation>عكس الاتجاه</translation>
    </message>
    <message>
        <source>Layou&amp;t</source>
        <translation>التخطيط</translation>
    </message>
    <message>
        <source>De&amp;lete</source>
        <translation>حذف</translation>
    </message>
    <message>
        <source>&amp;Earlier</source>
        <translation>تقديم</translation>
    </message>
    <message>
        <source>L&amp;ater</source>
        <translation>تأخير</translation>
    </message>
    <message>
        <source>&amp;Draw</source>
        <translation>رسم سطر</translation>
    </message>
    <message>
        <source>&amp;Split</source>
        <translation>تقسيم</translation>
    </message>
    <message>
        <source>&amp;Merge</source>
        <translation>ضم</translation>
    </message>
</context>
<context>
    <name>LayoutChanges</name>
    <message>
        <source>The last change is still being made; try again in a moment.</source>
        <translation>لم يتم التغيير الأخير بعد؛ أعد المحاولة بعد لحظة.</translation>
    </message>
    <message>
        <source>Cutting lines</source>
        <translation>تقسيم الأسطر</translation>
    </message>
    <message>
        <source>Reading lines</source>
        <translation>قراءة الأسطر</translation>
    </message>
    <message>
        <source>Finding lines</source>
        <translation>كشف الأسطر</translation>
    </message>
    <message>
        <source>The lines were found again. Your text is kept, and Undo in the Layout view takes this back.</source>
        <translation>أعيد كشف الأسطر. نصك محفوظ، ولك أن تتراجع عن ذلك من «التخطيط».</translation>
    </message>
    <message>
        <source>Undone.</source>
        <translation>أُلغي التغيير.</translation>
    </message>
    <message>
        <source>This page&apos;s lines have no change to undo.</source>
        <translation>ليس في أسطر هذه الصفحة تغيير يُتراجع عنه.</translation>
    </message>
    <message>
        <source>Redone.</source>
        <translation>أُعيد التغيير.</translation>
    </message>
    <message>
        <source>There is nothing to redo.</source>
        <translation>لا شيء يُعاد.</translation>
    </message>
</context>
<context>
    <name>LayoutChecker</name>
    <message>
        <source>Looking for a doubtful layout</source>
        <translation>البحث عن تخطيط مشكوك فيه</translation>
    </message>
</context>
<context>
    <name>LayoutDoubtsOverlay</name>
    <message>
        <source>Next page with a doubtful layout</source>
        <translation>الصفحة التالية المشكوك في تخطيطها</translation>
    </message>
    <message>
        <source>This page&apos;s layout is right</source>
        <translation>تخطيط هذه الصفحة صحيح</translation>
    </message>
    <message>
        <source>It is right</source>
        <translation>التخطيط صحيح</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>إخفاء</translation>
    </message>
    <message>
        <source>This page will not be flagged, unless its lines change.</source>
        <translation>لن يُنبَّه على هذه الصفحة ما لم تتغير أسطرها.</translation>
    </message>
    <message>
        <source>This page&apos;s layout is no longer marked as right.</source>
        <translation>أُلغي الحكم بصحة تخطيط هذه الصفحة.</translation>
    </message>
    <message>
        <source>No page is flagged for its layout.</source>
        <translation>ليس على تخطيط أي صفحة تنبيه.</translation>
    </message>
</context>
<context>
    <name>Legend</name>
    <message>
        <source>How to review</source>
        <translation>طريقة المراجعة</translation>
    </message>
    <message>
        <source>A wave marks a doubtful word. Tab selects the next one. Other words can be wrong too.</source>
        <translation>الخط المتموج علامة الكلمة المشكوك فيها، ومفتاح Tab يحدد التي تليها. وقد يقع الخطأ في غيرها أيضًا.</translation>
    </message>
    <message>
        <source>A ring marks a word that a language model or a parallel has changed. F2 puts back the visual reading, which is what Athar read from the ink alone.</source>
        <translation>الدائرة علامة الكلمة التي غيّرها النموذج اللغوي أو المصدر. ومفتاح F2 يعيد قراءة الرسم، وهي ما قرأه «أثر» من صورة السطر وحدها.</translation>
    </message>
    <message>
        <source>To correct the selected word, take a choice with Ctrl and its number, or type the word. If only one letter is wrong, type the right one and press Tab. Enter approves the line.</source>
        <translation>لتصحيح الكلمة المحددة اختر أحد وجوهها بمفتاح Ctrl مع رقمه، أو اكتبها. فإن كان الخطأ في حرف واحد فاكتب صوابه واضغط Tab. ومفتاح Enter يعتمد السطر.</translation>
    </message>
    <message>
        <source>In the parallel, a boxed word differs from the line, and a dashed box means that the ink does not support it. A word that is struck through is missing from the parallel, and grey words belong to other lines. Click a word to take it.</source>
        <translation>الكلمة المؤطرة في المصدر تخالف السطر، فإن كان إطارها متقطعًا فالرسم لا يحتملها. والكلمة المشطوبة ليست في المصدر، والكلمات الرمادية من أسطر أخرى. انقر كلمة لإثباتها.</translation>
    </message>
    <message>
        <source>Red words in a dashed outline seem to be in red ink. Approving the line marks them so.</source>
        <translation>الكلمات الحمراء ذات الإطار المتقطع يظهر أنها كُتبت بالحمرة، واعتماد السطر يَسِمها بذلك.</translation>
    </message>
    <message>
        <source>A violet dashed outline proposes a verse, and ‖ the place between its halves.</source>
        <translation>الإطار البنفسجي المتقطع يقترح بيت شعر، والعلامة ‖ موضع الفصل بين شطريه.</translation>
    </message>
</context>
<context>
    <name>LessonCommands</name>
    <message>
        <source>Learn the hand &amp;automatically</source>
        <translation>التدريب على خط الناسخ تلقائيًّا</translation>
    </message>
    <message>
        <source>&amp;Teach the hand…</source>
        <translation>التدريب على خط الناسخ…</translation>
    </message>
    <message>
        <source>&amp;Pause</source>
        <translation>إيقاف مؤقت</translation>
    </message>
    <message>
        <source>&amp;Stop the lesson</source>
        <translation>إنهاء التدريب</translation>
    </message>
    <message>
        <source>The last &amp;lesson…</source>
        <translation>نتيجة آخر تدريب…</translation>
    </message>
    <message>
        <source>&amp;Go back to the earlier model</source>
        <translation>الرجوع إلى النموذج السابق</translation>
    </message>
    <message>
        <source>Learn from the &amp;library too, wherever the ink supports its wording</source>
        <translation>التدريب بنصوص المكتبة أيضًا، حيث يحتمل الرسم لفظها</translation>
    </message>
    <message>
        <source>Choose a folder of transcriptions…</source>
        <translation>اختيار مجلد نصوص منسوخة…</translation>
    </message>
    <message>
        <source>Transcribed pages or lines that the model should still read</source>
        <translation>صفحات أو أسطر منسوخة ينبغي أن يبقى النموذج قادرًا على قراءتها</translation>
    </message>
    <message>
        <source>&amp;Minutes:</source>
        <translation>المدة بالدقائق:</translation>
    </message>
    <message>
        <source>&amp;Other hands to keep:</source>
        <translation>خطوط يبقى قادرًا على قراءتها:</translation>
    </message>
    <message>
        <source>You can go on reviewing. The new model is used only if its tests find it better. Your decisions and your edits stay as they are, and you can go back.</source>
        <translation>يمكنك متابعة المراجعة. لا يُستعمل النموذج الجديد إلا إذا دلّت اختباراته على أنه أفضل. تبقى قراراتك وتعديلاتك كما هي، ويمكنك الرجوع.</translation>
    </message>
    <message>
        <source>Teach the hand</source>
        <translation>التدريب على خط الناسخ</translation>
    </message>
</context>
<context>
    <name>LessonDetails</name>
    <message>
        <source>The last lesson</source>
        <translation>نتيجة آخر تدريب</translation>
    </message>
    <message>
        <source>Lines that it learnt from: {0} approved, {1} with a parallel, and {2} of its own confident readings.</source>
        <translation>الأسطر التي دُرِّب عليها: المعتمدة {0}، والموجودة في المصادر {1}، وما وثق به من قراءته {2}.</translation>
    </message>
    <message>
        <source>New characters: {0}</source>
        <translation>المحارف الجديدة: {0}</translation>
    </message>
    <message>
        <source>Letters wrong</source>
        <translation>الخطأ في الحروف</translation>
    </message>
    <message>
        <source>Letters in doubt</source>
        <translation>الحروف المشكوك فيها</translation>
    </message>
    <message>
        <source>Letters wrong outside this manuscript</source>
        <translation>الخطأ في الحروف خارج هذا المخطوط</translation>
    </message>
    <message>
        <source>Letters in doubt are those that the language model would change. The model has two halves, and each line is read here by the half that did not learn from it. No one has checked these lines, so this is not an error rate.</source>
        <translation>الحروف المشكوك فيها هي التي يغيّرها النموذج اللغوي. ولنموذج القراءة نصفان، وكل سطر يقرؤه هنا النصف الذي لم يُدرَّب عليه. لم يراجع أحد هذه الأسطر، فليست هذه نسبة خطأ.</translation>
    </message>
    <message>
        <source>A model that learns one hand reads others a little worse. A lesson may cost them {0} points at most.</source>
        <translation>النموذج الذي يُدرَّب على خط واحد تضعف قراءته لغيره قليلًا. وأقصى ما يُقبل من ذلك في التدريب الواحد، بالنقاط المئوية: {0}.</translation>
    </message>
    <message>
        <source>A test on few lines is rough: the true change lies in the last column&apos;s range 19 times in 20.</source>
        <translation>الاختبار على أسطر قليلة تقريبي: يقع التغير الحقيقي في مدى العمود الأخير 19 مرة من كل 20.</translation>
    </message>
    <message>
        <source>Lines</source>
        <translation>الأسطر</translation>
    </message>
    <message>
        <source>Before</source>
        <translation>قبل</translation>
    </message>
    <message>
        <source>After</source>
        <translation>بعد</translation>
    </message>
    <message>
        <source>Likely change</source>
        <translation>التغير المرجح</translation>
    </message>
    <message>
        <source>… with vowels and spelling</source>
        <translation>… مع الشكل والإملاء</translation>
    </message>
</context>
<context>
    <name>LessonScheduler</name>
    <message>
        <source>Teaching</source>
        <translation>التدريب</translation>
    </message>
    <message>
        <source>Athar has learnt this hand.</source>
        <translation>تدرّب «أثر» على خط هذا الناسخ.</translation>
    </message>
    <message>
        <source>The last lesson changed nothing.</source>
        <translation>لم يغيّر آخر تدريب شيئًا.</translation>
    </message>
    <message>
        <source>The last lesson could not be given.</source>
        <translation>تعذّر إتمام آخر تدريب.</translation>
    </message>
    <message>
        <source>The project reads with {0} again.</source>
        <translation>عاد المشروع إلى القراءة بـ {0}.</translation>
    </message>
    <message>
        <source>Changing the model</source>
        <translation>تغيير النموذج</translation>
    </message>
    <message>
        <source>Some lines could not be read again.</source>
        <translation>تعذّرت إعادة قراءة بعض الأسطر.</translation>
    </message>
</context>
<context>
    <name>LessonStatus</name>
    <message>
        <source>Pause</source>
        <translation>إيقاف مؤقت</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>استئناف</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>التفاصيل</translation>
    </message>
    <message>
        <source>Learning this hand: stopping</source>
        <translation>التدريب على الخط: جارٍ الإيقاف</translation>
    </message>
    <message>
        <source>Learning this hand: paused</source>
        <translation>التدريب على الخط: متوقف مؤقتًا</translation>
    </message>
    <message>
        <source>Learning this hand: paused while on battery</source>
        <translation>التدريب على الخط: متوقف ما دام الحاسوب على البطارية</translation>
    </message>
    <message>
        <source>Learning this hand: {0}%</source>
        <translation>التدريب على الخط: {0}%</translation>
    </message>
    <message>
        <source>Reading again: paused</source>
        <translation>إعادة القراءة: متوقفة مؤقتًا</translation>
    </message>
    <message>
        <source>Reading again: {0} of {1}</source>
        <translation>إعادة القراءة: {0} من {1}</translation>
    </message>
</context>
<context>
    <name>LibraryScreen</name>
    <message>
        <source>Remove {0} of the library&apos;s texts? Their files, and citations already recorded, stay.</source>
        <translation>أتريد إزالة {0} من نصوص المكتبة؟ تبقى ملفاتها والإحالات المسجلة إليها.</translation>
    </message>
    <message>
        <source>Find a title or an author</source>
        <translation>ابحث عن عنوان أو مؤلف</translation>
    </message>
    <message>
        <source>Add the texts that this manuscript may copy or quote, or drop them here: plain text, OpenITI mARkdown, TEI, Word, HTML, Tanzil&apos;s Qur&apos;an, scanned books, folders and zips of these, or another Athar project.</source>
        <translation>أضف النصوص التي قد يكون هذا المخطوط نسخة منها أو ناقلًا عنها، أو أفلتها هنا: نص عادي، أو mARkdown من OpenITI، أو TEI، أو Word، أو HTML، أو مصحف «تنزيل»، أو كتب مصورة، أو مجلدات وملفات مضغوطة منها، أو مشروع آخر من مشاريع «أثر».</translation>
    </message>
    <message>
        <source>Remove the selected</source>
        <translation>إزالة المحدد</translation>
    </message>
    <message>
        <source>Use this project&apos;s own</source>
        <translation>استعمال مكتبة هذا المشروع</translation>
    </message>
    <message>
        <source>Adding to the library</source>
        <translation>الإضافة إلى المكتبة</translation>
    </message>
    <message>
        <source>Opening the library</source>
        <translation>فتح المكتبة</translation>
    </message>
    <message>
        <source>Add texts…</source>
        <translation>إضافة نصوص…</translation>
    </message>
    <message>
        <source>Add a folder or a project…</source>
        <translation>إضافة مجلد أو مشروع…</translation>
    </message>
    <message>
        <source>Share another project&apos;s library…</source>
        <translation>استعمال مكتبة مشروع آخر…</translation>
    </message>
    <message>
        <source>Texts of the library</source>
        <translation>نصوص المكتبة</translation>
    </message>
    <message>
        <source>A project&apos;s unreviewed lines are machine text, which counts for less than an edition. Add the project again after more review.</source>
        <translation>أسطر المشروع غير المراجَعة قراءة آلية، لا يُعوَّل عليها كما يُعوَّل على المطبوع. أضف المشروع من جديد بعد مزيد من المراجعة.</translation>
    </message>
    <message>
        <source>It is kept in {0}, and changes reach every project that uses it.</source>
        <translation>وهي محفوظة في {0}، وتغييرها يسري على كل مشروع يستعملها.</translation>
    </message>
    <message>
        <source>Removing</source>
        <translation>الإزالة</translation>
    </message>
    <message>
        <source>Add texts</source>
        <translation>إضافة نصوص</translation>
    </message>
    <message>
        <source>Add a folder of texts, or another project</source>
        <translation>أضف مجلد نصوص أو مشروعًا آخر</translation>
    </message>
    <message>
        <source>Choose the project whose library to share</source>
        <translation>اختر المشروع الذي تريد استعمال مكتبته</translation>
    </message>
    <message>
        <source>Texts: {0}. Words: {1:,}.</source>
        <translation>النصوص: {0}. الكلمات: {1:,}.</translation>
    </message>
</context>
<context>
    <name>LineDecisions</name>
    <message>
        <source>&amp;Approve and go on</source>
        <translation>اعتماد ومتابعة</translation>
    </message>
    <message>
        <source>Mark &amp;doubtful</source>
        <translation>عدّه مشكوكًا فيه</translation>
    </message>
    <message>
        <source>Mark &amp;illegible</source>
        <translation>عدّه غير مقروء</translation>
    </message>
    <message>
        <source>Approve the whole pa&amp;ge</source>
        <translation>اعتماد الصفحة كلها</translation>
    </message>
    <message>
        <source>The letter has been put into its word. Look at it, and then decide.</source>
        <translation>وُضع الحرف في كلمته. انظر فيها ثم احكم على السطر.</translation>
    </message>
    <message>
        <source>This part of the line had not been shown. Read it, and then approve.</source>
        <translation>لم يُعرض هذا الجزء من السطر من قبل. اقرأه ثم اعتمد.</translation>
    </message>
    <message>
        <source>This page has no unreviewed text to approve.</source>
        <translation>ليس في هذه الصفحة نص ينتظر الاعتماد.</translation>
    </message>
    <message numerus="yes">
        <source>Nothing is approved, because %n line(s) had not been shown. Read on from here.</source>
        <translation>
            <numerusform>لم يُعتمد شيء. تابع القراءة من هنا.</numerusform>
            <numerusform>لم يُعتمد شيء، لأن سطرًا واحدًا لم يُعرض عليك. تابع القراءة من هنا.</numerusform>
            <numerusform>لم يُعتمد شيء، لأن سطرين لم يُعرضا عليك. تابع القراءة من هنا.</numerusform>
            <numerusform>لم يُعتمد شيء، لأن %n أسطر لم تُعرض عليك. تابع القراءة من هنا.</numerusform>
            <numerusform>لم يُعتمد شيء، لأن %n سطرًا لم تُعرض عليك. تابع القراءة من هنا.</numerusform>
            <numerusform>لم يُعتمد شيء، لأن %n سطر لم تُعرض عليك. تابع القراءة من هنا.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>LineEditor</name>
    <message>
        <source>The line&apos;s text</source>
        <translation>نص السطر</translation>
    </message>
</context>
<context>
    <name>LineHeading</name>
    <message>
        <source>Your approval is not saved yet</source>
        <translation>لم يُحفظ اعتمادك بعد</translation>
    </message>
    <message>
        <source>Your change is not saved yet</source>
        <translation>لم يُحفظ تغييرك بعد</translation>
    </message>
    <message>
        <source>In conflict: choose a wording, and approve</source>
        <translation>مختلَف فيه: رجّح لفظًا ثم اعتمد</translation>
    </message>
    <message>
        <source>Edited since {0} decided it</source>
        <translation>عُدِّل بعد أن راجعه {0}</translation>
    </message>
    <message>
        <source>Unreviewed</source>
        <translation>لم يُراجع</translation>
    </message>
    <message>
        <source>Not read yet</source>
        <translation>لم يُقرأ بعد</translation>
    </message>
    <message>
        <source>Approved by {0}</source>
        <translation>اعتمده {0}</translation>
    </message>
    <message>
        <source>Marked doubtful by {0}</source>
        <translation>عدّه {0} مشكوكًا فيه</translation>
    </message>
    <message>
        <source>Marked illegible by {0}</source>
        <translation>عدّه {0} غير مقروء</translation>
    </message>
    <message>
        <source>new outline: look again</source>
        <translation>حدود جديدة: أعد النظر</translation>
    </message>
    <message>
        <source>edit saved, not approved</source>
        <translation>التعديل محفوظ غير معتمد</translation>
    </message>
    <message>
        <source>No lines on this page. Read the pages (F5), or draw them (Ctrl+T).</source>
        <translation>لا أسطر في هذه الصفحة. اقرأ الصفحات (F5) أو ارسم الأسطر (Ctrl+T).</translation>
    </message>
    <message>
        <source>Line {0} of {1}</source>
        <translation>السطر {0} من {1}</translation>
    </message>
</context>
<context>
    <name>ListCommands</name>
    <message>
        <source>&amp;Widen by the next word</source>
        <translation>ضم الكلمة التالية</translation>
    </message>
    <message>
        <source>Widen by the word &amp;before</source>
        <translation>ضم الكلمة السابقة</translation>
    </message>
    <message>
        <source>&amp;Join with the next place</source>
        <translation>وصله بالموضع التالي</translation>
    </message>
    <message>
        <source>&amp;Divide…</source>
        <translation>تقسيم…</translation>
    </message>
    <message>
        <source>Note all the &amp;sure ones shown</source>
        <translation>تقييد كل المتيقَّن من المعروض</translation>
    </message>
    <message>
        <source>Update &amp;all that are out of date</source>
        <translation>تحديث كل ما يحتاج تحديثًا</translation>
    </message>
    <message>
        <source>The place is in the apparatus with its new words.</source>
        <translation>قُيّد الموضع في الحواشي بحدوده الجديدة.</translation>
    </message>
    <message>
        <source>No place follows near enough to join this one.</source>
        <translation>ليس بعده موضع قريب يوصل به.</translation>
    </message>
    <message>
        <source>A place needs two words of this manuscript to be divided.</source>
        <translation>لا يُقسم الموضع إلا إذا كان فيه كلمتان من الأصل.</translation>
    </message>
</context>
<context>
    <name>MainWindow</name>
    <message>
        <source>Your last step may not have been taken, but all that you typed is saved.</source>
        <translation>قد لا تكون خطوتك الأخيرة نُفِّذت، لكن كل ما كتبته محفوظ.</translation>
    </message>
    <message>
        <source>Some of what you typed or decided is not saved yet. Copy it before you close Athar.</source>
        <translation>بعض ما كتبته أو قررته لم يُحفظ بعد، فانسخه قبل أن تغلق «أثر».</translation>
    </message>
    <message>
        <source>Something went wrong in Athar.</source>
        <translation>حدث خلل في «أثر».</translation>
    </message>
    <message>
        <source>{0} (read-only)</source>
        <translation>{0} (للقراءة فقط)</translation>
    </message>
    <message>
        <source>If it happens again, send its makers this file: {0}</source>
        <translation>إن تكرر فأرسل إلى مطوريه هذا الملف: {0}</translation>
    </message>
</context>
<context>
    <name>ManuscriptScreen</name>
    <message>
        <source>Page &amp;list</source>
        <translation>قائمة الصفحات</translation>
    </message>
    <message>
        <source>Narrow page list</source>
        <translation>تضييق قائمة الصفحات</translation>
    </message>
    <message>
        <source>Page ima&amp;ge</source>
        <translation>صورة الصفحة</translation>
    </message>
    <message>
        <source>Narrow page image</source>
        <translation>تضييق صورة الصفحة</translation>
    </message>
</context>
<context>
    <name>MarkChips</name>
    <message>
        <source>The line&apos;s marks</source>
        <translation>وسوم السطر</translation>
    </message>
    <message>
        <source>Dismiss: {0}</source>
        <translation>رفض: {0}</translation>
    </message>
    <message>
        <source>List all the line&apos;s marks, with the edited text&apos;s spelling and punctuation</source>
        <translation>عرض وسوم السطر كلها، ومعها إملاء النص المحرَّر وترقيمه</translation>
    </message>
    <message>
        <source>List all the line&apos;s marks</source>
        <translation>عرض وسوم السطر كلها</translation>
    </message>
    <message>
        <source>Click to change or remove it.</source>
        <translation>انقره لتغييره أو إزالته.</translation>
    </message>
    <message>
        <source>Approving the line takes this mark. Click to dismiss it.</source>
        <translation>يُقبل هذا الوسم باعتماد السطر. انقره لرفضه.</translation>
    </message>
</context>
<context>
    <name>MarkCommands</name>
    <message>
        <source>Change the mark at the cursor…</source>
        <translation>تعديل الوسم عند المؤشر…</translation>
    </message>
    <message>
        <source>Remove the mark at the cursor</source>
        <translation>حذف الوسم عند المؤشر</translation>
    </message>
    <message>
        <source>Go to the next query</source>
        <translation>الانتقال إلى الاستشكال التالي</translation>
    </message>
    <message>
        <source>List the open queries…</source>
        <translation>عرض الاستشكالات القائمة…</translation>
    </message>
    <message>
        <source>Go to the next place where wordings differ</source>
        <translation>الانتقال إلى الموضع التالي من مواضع اختلاف الزملاء</translation>
    </message>
    <message>
        <source>This is no longer a heading.</source>
        <translation>لم يعد هذا عنوانًا.</translation>
    </message>
    <message>
        <source>There is no mark at the cursor.</source>
        <translation>لا وسم عند المؤشر.</translation>
    </message>
</context>
<context>
    <name>MarkForms</name>
    <message>
        <source>Reason for the adopted reading:</source>
        <translation>علة إثبات القراءة:</translation>
    </message>
    <message>
        <source>No export has your queries. A colleague who merges this copy gets them.</source>
        <translation>لا تظهر استشكالاتك في شيء مما تصدّره، وإنما تصل إلى الزميل الذي يدمج عملك.</translation>
    </message>
    <message>
        <source>The readings come from the witnesses. Removing the place leaves the text as it reads.</source>
        <translation>القراءات مأخوذة من النسخ. وحذف الموضع يُبقي النص على حاله.</translation>
    </message>
    <message>
        <source>Removing the mark unties its marginal lines, which keep their text.</source>
        <translation>حذف الوسم يفك ربط سطور الهامش به، ويبقى نصها.</translation>
    </message>
    <message>
        <source>&amp;Remove this mark</source>
        <translation>حذف هذا الوسم</translation>
    </message>
    <message>
        <source>tied to a place already</source>
        <translation>مربوط بموضع من قبل</translation>
    </message>
    <message>
        <source>“{0}” is a &amp;sign, and no part of the text</source>
        <translation>«{0}» علامة وليست من النص</translation>
    </message>
    <message>
        <source>The nearest line is first. Hold Shift or Ctrl to choose several.</source>
        <translation>أقرب السطور أولها. اضغط Shift أو Ctrl لاختيار أكثر من سطر.</translation>
    </message>
    <message>
        <source>Choose the lines that record the collation, or none. Hold Shift or Ctrl for several.</source>
        <translation>اختر سطور البلاغ إن وُجدت. اضغط Shift أو Ctrl لاختيار أكثر من سطر.</translation>
    </message>
    <message>
        <source>The wording that you choose stays in the edited text. Undo brings the others back.</source>
        <translation>يثبت في النص المحرَّر اللفظ الذي تختاره. والتراجع يعيد غيره.</translation>
    </message>
    <message>
        <source>Colleagues&apos; wordings</source>
        <translation>ألفاظ الزملاء</translation>
    </message>
</context>
<context>
    <name>MarkKinds</name>
    <message>
        <source>Reference:</source>
        <translation>التخريج:</translation>
    </message>
    <message>
        <source>Standard form:</source>
        <translation>الصيغة الموحدة:</translation>
    </message>
    <message>
        <source>Remark:</source>
        <translation>ملاحظة:</translation>
    </message>
    <message>
        <source>Heading, level {0}</source>
        <translation>عنوان من المستوى {0}</translation>
    </message>
    <message>
        <source>Place of variation</source>
        <translation>موضع اختلاف النسخ</translation>
    </message>
    <message>
        <source>(left out)</source>
        <translation>(محذوف)</translation>
    </message>
    <message>
        <source>{0}?</source>
        <translation>{0}؟</translation>
    </message>
    <message>
        <source>its words are gone</source>
        <translation>حُذفت كلماته</translation>
    </message>
    <message>
        <source>Unclear</source>
        <translation>غير واضح</translation>
    </message>
    <message>
        <source>Gap</source>
        <translation>طمس أو خرم</translation>
    </message>
    <message>
        <source>Supplied words</source>
        <translation>زيادة من المحقق</translation>
    </message>
    <message>
        <source>Words:</source>
        <translation>الكلمات:</translation>
    </message>
    <message>
        <source>Blank space</source>
        <translation>بياض في الأصل</translation>
    </message>
    <message>
        <source>Deleted by the scribe</source>
        <translation>ضرب عليه الناسخ</translation>
    </message>
    <message>
        <source>Added by the scribe</source>
        <translation>ألحقه الناسخ</translation>
    </message>
    <message>
        <source>Red ink</source>
        <translation>بالحمرة</translation>
    </message>
    <message>
        <source>The last word goes on in the next line</source>
        <translation>تتمة الكلمة الأخيرة في السطر التالي</translation>
    </message>
    <message>
        <source>In another hand</source>
        <translation>بخط مغاير</translation>
    </message>
    <message>
        <source>Hand:</source>
        <translation>الخط:</translation>
    </message>
    <message>
        <source>Omitted words in the margin (صح)</source>
        <translation>لحق في الهامش (صح)</translation>
    </message>
    <message>
        <source>Corrected in the margin (صح)</source>
        <translation>تصحيح في الهامش (صح)</translation>
    </message>
    <message>
        <source>Explained by a gloss</source>
        <translation>عليه حاشية تشرحه</translation>
    </message>
    <message>
        <source>Another copy&apos;s reading in the margin (نسخة)</source>
        <translation>قراءة نسخة أخرى في الهامش (نسخة)</translation>
    </message>
    <message>
        <source>Collated up to here (بلغ)</source>
        <translation>بلاغ مقابلة (بلغ)</translation>
    </message>
    <message>
        <source>Sign word of a marginal line</source>
        <translation>علامة في سطر الهامش</translation>
    </message>
    <message>
        <source>Error or correction</source>
        <translation>خطأ أو تصويب</translation>
    </message>
    <message>
        <source>Correction, if any:</source>
        <translation>الصواب، إن وجد:</translation>
    </message>
    <message>
        <source>Abbreviation</source>
        <translation>اختصار</translation>
    </message>
    <message>
        <source>In full:</source>
        <translation>تمامه:</translation>
    </message>
    <message>
        <source>Normalised spelling</source>
        <translation>توحيد الإملاء</translation>
    </message>
    <message>
        <source>Spelling:</source>
        <translation>الإملاء:</translation>
    </message>
    <message>
        <source>Editor&apos;s punctuation</source>
        <translation>ترقيم من المحقق</translation>
    </message>
    <message>
        <source>Sign:</source>
        <translation>العلامة:</translation>
    </message>
    <message>
        <source>Left out by the editor</source>
        <translation>حذفه المحقق</translation>
    </message>
    <message>
        <source>Heading</source>
        <translation>عنوان</translation>
    </message>
    <message>
        <source>New paragraph</source>
        <translation>فقرة جديدة</translation>
    </message>
    <message>
        <source>Supplied paragraph</source>
        <translation>فقرة زادها المحقق</translation>
    </message>
    <message>
        <source>Verse</source>
        <translation>بيت شعر</translation>
    </message>
    <message>
        <source>Between a verse&apos;s halves</source>
        <translation>بين الشطرين</translation>
    </message>
    <message>
        <source>Qur&apos;an</source>
        <translation>آية</translation>
    </message>
    <message>
        <source>Hadith</source>
        <translation>حديث</translation>
    </message>
    <message>
        <source>Quotation</source>
        <translation>نص منقول</translation>
    </message>
    <message>
        <source>Person</source>
        <translation>عَلَم</translation>
    </message>
    <message>
        <source>Place</source>
        <translation>مكان</translation>
    </message>
    <message>
        <source>Tribe, sect or school</source>
        <translation>قبيلة أو فرقة أو مذهب</translation>
    </message>
    <message>
        <source>Title of a book</source>
        <translation>اسم كتاب</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>تعليق</translation>
    </message>
    <message>
        <source>Note:</source>
        <translation>التعليق:</translation>
    </message>
    <message>
        <source>Private query</source>
        <translation>استشكال خاص</translation>
    </message>
    <message>
        <source>Query:</source>
        <translation>الاستشكال:</translation>
    </message>
    <message>
        <source>Variant</source>
        <translation>فرق نسخة</translation>
    </message>
    <message>
        <source>Its reading, or nothing if it omits:</source>
        <translation>ما فيها، أو لا شيء إن سقط منها:</translation>
    </message>
    <message>
        <source>Witness:</source>
        <translation>النسخة:</translation>
    </message>
    <message>
        <source>Tied to a place in the text</source>
        <translation>مربوط بموضع من المتن</translation>
    </message>
</context>
<context>
    <name>MarksPanel</name>
    <message>
        <source>The marks at the cursor</source>
        <translation>الوسوم عند المؤشر</translation>
    </message>
    <message>
        <source>Your wordings differ here. Which is to stand?</source>
        <translation>اختلفت ألفاظكم هنا، فأيها يُثبت؟</translation>
    </message>
    <message>
        <source>Choose  ({0})</source>
        <translation>إثبات  ({0})</translation>
    </message>
    <message>
        <source>Choose</source>
        <translation>إثبات</translation>
    </message>
    <message>
        <source>Change this mark. F6 comes here from the text; then Enter changes and Delete removes.</source>
        <translation>تعديل هذا الوسم. ينقلك F6 من النص إلى هنا، ثم يعدّل Enter ويحذف Delete.</translation>
    </message>
    <message>
        <source>Remove this mark</source>
        <translation>حذف هذا الوسم</translation>
    </message>
</context>
<context>
    <name>MarkupCommands</name>
    <message>
        <source>Begin a long selection here</source>
        <translation>بدء تحديد طويل من هنا</translation>
    </message>
    <message>
        <source>Take this line&apos;s proposed marks</source>
        <translation>إثبات الوسوم المقترحة لهذا السطر</translation>
    </message>
    <message>
        <source>Mark red ink and verse in this page&apos;s reviewed lines</source>
        <translation>وسم الحمرة والشعر في السطور المراجَعة من هذه الصفحة</translation>
    </message>
    <message>
        <source>Dismiss the proposed marks</source>
        <translation>رفض الوسوم المقترحة</translation>
    </message>
    <message>
        <source>Athar is still looking for red ink and verse on this page.</source>
        <translation>ما زال البحث عن الحمرة والشعر في هذه الصفحة جاريًا.</translation>
    </message>
    <message>
        <source>No red ink or verse was noticed that is not yet marked or dismissed.</source>
        <translation>لم يُلحظ من الحمرة أو الشعر إلا ما وُسم أو رُفض.</translation>
    </message>
    <message>
        <source>Marks added: {0}</source>
        <translation>الوسوم المضافة: {0}</translation>
    </message>
    <message>
        <source>No mark is proposed on this line.</source>
        <translation>لا وسم مقترح في هذا السطر.</translation>
    </message>
    <message>
        <source>Go to where the selection ends, on any page, and choose its mark.</source>
        <translation>انتقل إلى آخر التحديد، في أي صفحة، ثم اختر وسمه.</translation>
    </message>
</context>
<context>
    <name>ModelsScreen</name>
    <message>
        <source>Download Phoenix ({0} MB) from Hugging Face? Its licence is {1}: not for commercial use.</source>
        <translation>أتريد تنزيل Phoenix ({0} ميغابايت) من Hugging Face؟ رخصته {1}: لغير الاستعمال التجاري.</translation>
    </message>
    <message>
        <source>Read with this one</source>
        <translation>القراءة بهذا النموذج</translation>
    </message>
    <message>
        <source>About the selected model</source>
        <translation>عن النموذج المحدد</translation>
    </message>
    <message>
        <source>Show its reading too</source>
        <translation>عرض قراءته أيضًا</translation>
    </message>
    <message>
        <source>Save for kraken…</source>
        <translation>حفظ لبرنامج kraken…</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>إزالة</translation>
    </message>
    <message>
        <source>Which model reads this manuscript best?</source>
        <translation>أي النماذج أحسن قراءة لهذا المخطوط؟</translation>
    </message>
    <message>
        <source>Get Phoenix…</source>
        <translation>تنزيل Phoenix…</translation>
    </message>
    <message>
        <source>Athar runs its own models and kraken&apos;s, such as those trained in eScriptorium.</source>
        <translation>يشغّل «أثر» نماذجه ونماذج kraken، كالتي تُدرَّب في eScriptorium.</translation>
    </message>
    <message>
        <source>reads the pages</source>
        <translation>يقرأ الصفحات</translation>
    </message>
    <message>
        <source>gives a second reading</source>
        <translation>يعطي قراءة ثانية</translation>
    </message>
    <message>
        <source>Changing the model</source>
        <translation>تغيير النموذج</translation>
    </message>
    <message>
        <source>Adding the model</source>
        <translation>إضافة النموذج</translation>
    </message>
    <message>
        <source>Choose a model: .mlmodel or .safetensors</source>
        <translation>اختر نموذجًا: ‎.mlmodel أو ‎.safetensors</translation>
    </message>
    <message>
        <source>Save for kraken</source>
        <translation>حفظ لبرنامج kraken</translation>
    </message>
    <message>
        <source>For eScriptorium, and kraken 5 or later (.mlmodel)</source>
        <translation>لمنصة eScriptorium، وللإصدار 5 من kraken فما بعده (⁦.mlmodel⁩)</translation>
    </message>
    <message>
        <source>For kraken 7 or later (.safetensors)</source>
        <translation>للإصدار 7 من kraken فما بعده (⁦.safetensors⁩)</translation>
    </message>
    <message>
        <source>The file holds all that Athar has taught this model. kraken can read with it and train it.</source>
        <translation>يحوي الملف كل ما دُرّب عليه هذا النموذج في «أثر»، ويستطيع kraken أن يقرأ به وأن يدرّبه.</translation>
    </message>
    <message>
        <source>&amp;Format:</source>
        <translation>ال&amp;صيغة:</translation>
    </message>
    <message>
        <source>The model is saved as {0}.</source>
        <translation>حُفظ النموذج باسم {0}.</translation>
    </message>
    <message>
        <source>Saving the model</source>
        <translation>حفظ النموذج</translation>
    </message>
    <message>
        <source>On {0} approved lines, none reads better than {1}, which the project uses.</source>
        <translation>في الأسطر المعتمدة ({0}) لا نموذج أحسن قراءة من {1}، وهو نموذج المشروع.</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>النموذج</translation>
    </message>
    <message>
        <source>In this project</source>
        <translation>في هذا المشروع</translation>
    </message>
    <message>
        <source>Licence</source>
        <translation>الرخصة</translation>
    </message>
    <message>
        <source>Letters wrong here</source>
        <translation>نسبة الخطأ في الحروف هنا</translation>
    </message>
    <message>
        <source>Models</source>
        <translation>النماذج</translation>
    </message>
    <message>
        <source>Stop showing its reading</source>
        <translation>إيقاف عرض قراءته</translation>
    </message>
    <message>
        <source>Downloading Phoenix</source>
        <translation>تنزيل Phoenix</translation>
    </message>
    <message>
        <source>Remove this model? Projects that read with it keep their copies.</source>
        <translation>أتريد إزالة هذا النموذج؟ تحتفظ المشاريع التي تقرأ به بنسخها منه.</translation>
    </message>
    <message>
        <source>Removing</source>
        <translation>الإزالة</translation>
    </message>
    <message>
        <source>On {0} approved lines, {1} reads clearly better than the project&apos;s model.</source>
        <translation>في الأسطر المعتمدة ({0}) قراءة {1} أحسن بوضوح من قراءة نموذج المشروع.</translation>
    </message>
    <message>
        <source>On {0} approved lines, {1} reads best, but by no more than chance could explain.</source>
        <translation>في الأسطر المعتمدة ({0}) قراءة {1} هي الأحسن، لكن بفرق قد يكون مصادفة.</translation>
    </message>
    <message>
        <source>Add a model file…</source>
        <translation>إضافة ملف نموذج…</translation>
    </message>
    <message>
        <source>{0:.1f} million parameters.</source>
        <translation>المعاملات: {0:.1f} مليون.</translation>
    </message>
    <message>
        <source>Licence: {0}</source>
        <translation>الرخصة: {0}</translation>
    </message>
    <message>
        <source>not stated; ask its makers</source>
        <translation>غير مذكورة، فاسأل أصحابه</translation>
    </message>
    <message>
        <source>It can write:</source>
        <translation>ما يستطيع كتابته:</translation>
    </message>
    <message>
        <source>By {0}</source>
        <translation>من عمل {0}</translation>
    </message>
    <message>
        <source>Trained on:</source>
        <translation>دُرِّب على:</translation>
    </message>
    <message>
        <source>not stated</source>
        <translation>غير مذكورة</translation>
    </message>
</context>
<context>
    <name>NeighbourLines</name>
    <message>
        <source>The following lines</source>
        <translation>الأسطر التالية</translation>
    </message>
    <message>
        <source>The line before</source>
        <translation>السطر السابق</translation>
    </message>
    <message>
        <source>The end of the page</source>
        <translation>آخر الصفحة</translation>
    </message>
    <message>
        <source>The top of the page</source>
        <translation>أول الصفحة</translation>
    </message>
</context>
<context>
    <name>NoteEditor</name>
    <message>
        <source>The note&apos;s text</source>
        <translation>نص التعليق</translation>
    </message>
    <message>
        <source>Italics</source>
        <translation>مائل</translation>
    </message>
    <message>
        <source>Shift+Enter begins a new paragraph.</source>
        <translation>لبدء فقرة جديدة اضغط Shift+Enter.</translation>
    </message>
</context>
<context>
    <name>Notice</name>
    <message>
        <source>Messages</source>
        <translation>التنبيهات</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>إخفاء</translation>
    </message>
    <message>
        <source>Show all of it</source>
        <translation>عرض الكل</translation>
    </message>
    <message>
        <source>Show all {0}</source>
        <translation>عرض الكل ({0})</translation>
    </message>
</context>
<context>
    <name>NoticeCorner</name>
    <message>
        <source>Dismiss the &amp;notice</source>
        <translation>إخفاء التنبيه</translation>
    </message>
</context>
<context>
    <name>OccurrencesDialog</name>
    <message>
        <source>More occurrences</source>
        <translation>مواضع أخرى</translation>
    </message>
    <message>
        <source>Tick all</source>
        <translation>تحديد الكل</translation>
    </message>
    <message>
        <source>Untick all</source>
        <translation>إلغاء التحديد</translation>
    </message>
    <message>
        <source>Tick the places that mean {0}. Those that may mean something else are not ticked.</source>
        <translation>حدّد المواضع التي يراد بها {0}. وما يحتمل غيره تُرك بلا تحديد.</translation>
    </message>
    <message numerus="yes">
        <source>Mark %n occurrence(s)</source>
        <translation>
            <numerusform>وسم المواضع</numerusform>
            <numerusform>وسم موضع واحد</numerusform>
            <numerusform>وسم موضعين</numerusform>
            <numerusform>وسم %n مواضع</numerusform>
            <numerusform>وسم %n موضعًا</numerusform>
            <numerusform>وسم %n موضع</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>OpenQuestions</name>
    <message>
        <source>Query {0} of {1}: {2}</source>
        <translation>الاستشكال {0} من {1}: {2}</translation>
    </message>
    <message>
        <source>No query is open.</source>
        <translation>لا استشكال قائم.</translation>
    </message>
    <message>
        <source>Words</source>
        <translation>الكلمات</translation>
    </message>
    <message>
        <source>Query</source>
        <translation>الاستشكال</translation>
    </message>
    <message>
        <source>By</source>
        <translation>صاحبه</translation>
    </message>
    <message>
        <source>Where</source>
        <translation>الموضع</translation>
    </message>
    <message>
        <source>OK goes to the chosen query. A query is open until you remove its mark.</source>
        <translation>تنقلك «موافق» إلى الاستشكال المختار. ويبقى الاستشكال قائمًا حتى تحذف وسمه.</translation>
    </message>
    <message>
        <source>Open queries</source>
        <translation>الاستشكالات القائمة</translation>
    </message>
    <message>
        <source>No place of the edited text has rival wordings.</source>
        <translation>ليس في النص المحرَّر موضع اختلفت فيه ألفاظ الزملاء.</translation>
    </message>
    <message>
        <source>Place {0} of {1} with rival wordings</source>
        <translation>الموضع {0} من {1} من مواضع اختلاف الزملاء</translation>
    </message>
    <message>
        <source>Looking for rival wordings</source>
        <translation>البحث عن مواضع اختلاف الزملاء</translation>
    </message>
</context>
<context>
    <name>OtherReadings</name>
    <message>
        <source>&amp;Use the selected reading</source>
        <translation>إثبات القراءة المحددة</translation>
    </message>
    <message>
        <source>&amp;Reject the selected reading</source>
        <translation>رفض القراءة المحددة</translation>
    </message>
    <message>
        <source>Select the next reading</source>
        <translation>تحديد القراءة التالية</translation>
    </message>
    <message>
        <source>Select the previous reading</source>
        <translation>تحديد القراءة السابقة</translation>
    </message>
    <message>
        <source>Select</source>
        <translation>تحديد</translation>
    </message>
    <message>
        <source>Reject</source>
        <translation>رفض</translation>
    </message>
    <message>
        <source>Use</source>
        <translation>إثبات</translation>
    </message>
</context>
<context>
    <name>PageCommands</name>
    <message>
        <source>1 is the front of the book. Folio numbers move with their pages.</source>
        <translation>الموضع 1 هو أول الكتاب. وتنتقل أرقام الأوراق مع صفحاتها.</translation>
    </message>
    <message>
        <source>Turning</source>
        <translation>التدوير</translation>
    </message>
    <message>
        <source>Write 12r, 12b or ⁧١٢و⁩; 12v-13r for an opening, or 12 for a page number. After a missing or misbound leaf, give the next page its true number; for a repeated one, write 12bis r.</source>
        <translation>اكتب ١٢و أو ⁦12r⁩ أو ⁦12b⁩، وللوحة ١٢ظ-١٣و، ولرقم الصفحة ١٢. بعد ورقة ساقطة أو في غير موضعها أعطِ الصفحة التالية رقمها الصحيح، وللمكررة اكتب ١٢مكرر و.</translation>
    </message>
    <message>
        <source>Pages numbered: {0}.</source>
        <translation>الصفحات المرقمة: {0}.</translation>
    </message>
    <message>
        <source>Move pages</source>
        <translation>نقل صفحات</translation>
    </message>
    <message>
        <source>Set aside: kept, but not read, reviewed or exported.</source>
        <translation>نُحِّيت: تبقى محفوظة، ولا تُقرأ ولا تُراجع ولا تُصدَّر.</translation>
    </message>
    <message>
        <source>Brought back.</source>
        <translation>أعيدت.</translation>
    </message>
    <message>
        <source>&amp;Count on through the following pages</source>
        <translation>متابعة الترقيم في الصفحات التالية</translation>
    </message>
    <message>
        <source>&amp;Replace numbers that were typed for them, or came with them</source>
        <translation>استبدال الأرقام التي كُتبت لها أو جاءت معها</translation>
    </message>
    <message>
        <source>&amp;Folio:</source>
        <translation>الورقة:</translation>
    </message>
    <message>
        <source>Folio number</source>
        <translation>رقم الورقة</translation>
    </message>
    <message>
        <source>&amp;Folio number…</source>
        <translation>رقم الورقة…</translation>
    </message>
    <message>
        <source>Turn &amp;clockwise</source>
        <translation>تدوير مع عقارب الساعة</translation>
    </message>
    <message>
        <source>Turn &amp;anticlockwise</source>
        <translation>تدوير عكس عقارب الساعة</translation>
    </message>
    <message>
        <source>Move &amp;earlier</source>
        <translation>تقديم</translation>
    </message>
    <message>
        <source>Move &amp;later</source>
        <translation>تأخير</translation>
    </message>
    <message>
        <source>&amp;Move to…</source>
        <translation>نقل إلى…</translation>
    </message>
    <message>
        <source>&amp;Set aside, or bring back</source>
        <translation>تنحية أو إعادة</translation>
    </message>
    <message>
        <source>&amp;New place:</source>
        <translation>الموضع الجديد:</translation>
    </message>
</context>
<context>
    <name>PageControls</name>
    <message>
        <source>Page</source>
        <translation>الصفحة</translation>
    </message>
    <message>
        <source>&amp;Previous page</source>
        <translation>الصفحة السابقة</translation>
    </message>
    <message>
        <source>&amp;Next page</source>
        <translation>الصفحة التالية</translation>
    </message>
    <message>
        <source>&amp;Go to page…</source>
        <translation>الانتقال إلى صفحة…</translation>
    </message>
    <message>
        <source>Mark the line &amp;before</source>
        <translation>تحديد السطر السابق</translation>
    </message>
    <message>
        <source>Mark the line &amp;after</source>
        <translation>تحديد السطر التالي</translation>
    </message>
    <message>
        <source>Zoom &amp;out</source>
        <translation>تصغير</translation>
    </message>
    <message>
        <source>Zoom &amp;in</source>
        <translation>تكبير</translation>
    </message>
    <message>
        <source>&amp;Fit the page</source>
        <translation>عرض الصفحة كاملة</translation>
    </message>
    <message>
        <source>Fit the &amp;width</source>
        <translation>ملء العرض</translation>
    </message>
    <message>
        <source>Fa&amp;cing pages</source>
        <translation>صفحتان متقابلتان</translation>
    </message>
    <message>
        <source>of {0}</source>
        <translation>من {0}</translation>
    </message>
</context>
<context>
    <name>PageList</name>
    <message>
        <source>Pages</source>
        <translation>الصفحات</translation>
    </message>
</context>
<context>
    <name>PagePanel</name>
    <message>
        <source>Less contrast</source>
        <translation>تباين أقل</translation>
    </message>
    <message>
        <source>More contrast</source>
        <translation>تباين أكثر</translation>
    </message>
    <message>
        <source>Darker</source>
        <translation>أغمق</translation>
    </message>
    <message>
        <source>Brighter</source>
        <translation>أفتح</translation>
    </message>
    <message>
        <source>Light as photographed</source>
        <translation>الإضاءة كما في الصورة</translation>
    </message>
    <message>
        <source>Zoom &amp;out</source>
        <translation>تصغير</translation>
    </message>
    <message>
        <source>Zoom &amp;in</source>
        <translation>تكبير</translation>
    </message>
    <message>
        <source>&amp;Fit the page</source>
        <translation>عرض الصفحة كاملة</translation>
    </message>
    <message>
        <source>Brightness</source>
        <translation>السطوع</translation>
    </message>
    <message>
        <source>Contrast</source>
        <translation>التباين</translation>
    </message>
</context>
<context>
    <name>PageText</name>
    <message>
        <source>The page&apos;s text</source>
        <translation>نص الصفحة</translation>
    </message>
    <message>
        <source>Each line keeps its own text: edit one line at a time.</source>
        <translation>لكل سطر نصه، فعدّل سطرًا واحدًا في كل مرة.</translation>
    </message>
</context>
<context>
    <name>PageView</name>
    <message>
        <source>Page image</source>
        <translation>صورة الصفحة</translation>
    </message>
</context>
<context>
    <name>ParallelCard</name>
    <message>
        <source>Take the parallel&apos;s &amp;word at the cursor</source>
        <translation>إثبات كلمة المصدر التي عند المؤشر</translation>
    </message>
    <message>
        <source>Take the &amp;parallel&apos;s supported words</source>
        <translation>إثبات ما يحتمله الرسم من ألفاظ المصدر</translation>
    </message>
    <message>
        <source>Take them with its vowels and punctuation</source>
        <translation>إثباتها بشكل المصدر وترقيمه</translation>
    </message>
    <message>
        <source>Note a &amp;variant for the apparatus</source>
        <translation>تقييد الفرق في الحاشية</translation>
    </message>
    <message>
        <source>Machine text</source>
        <translation>قراءة آلية</translation>
    </message>
    <message>
        <source>Take</source>
        <translation>إثبات</translation>
    </message>
    <message>
        <source>All supported</source>
        <translation>ما يحتمله الرسم</translation>
    </message>
    <message>
        <source>Variant</source>
        <translation>تقييد الفرق</translation>
    </message>
    <message>
        <source>The line&apos;s parallel</source>
        <translation>نص السطر في المصدر</translation>
    </message>
    <message>
        <source>Parallel: unique</source>
        <translation>له موضع واحد</translation>
    </message>
    <message>
        <source>Parallel: ambiguous</source>
        <translation>له عدة مواضع</translation>
    </message>
    <message>
        <source>No parallel</source>
        <translation>لم يوجد في المصادر</translation>
    </message>
    <message>
        <source>The parallel has no other word at the cursor.</source>
        <translation>لا يخالف المصدر الكلمة التي عند المؤشر.</translation>
    </message>
    <message>
        <source>The line already has all of the parallel that the ink supports.</source>
        <translation>كل ما يحتمله الرسم من ألفاظ المصدر مثبت في السطر.</translation>
    </message>
    <message>
        <source>No variant of this line is left to note.</source>
        <translation>لم يبقَ في هذا السطر فرق يُقيَّد.</translation>
    </message>
    <message>
        <source>Noted for the apparatus: ({0}) adds “{2}”.</source>
        <translation>قُيِّد في الحاشية: في ({0}) زيادة «{2}».</translation>
    </message>
    <message>
        <source>Noted for the apparatus: ({0}) lacks “{1}”.</source>
        <translation>قُيِّد في الحاشية: «{1}» ليس في ({0}).</translation>
    </message>
    <message>
        <source>Noted for the apparatus: ({0}) has “{2}” for “{1}”.</source>
        <translation>قُيِّد في الحاشية: في ({0}) «{2}» بدل «{1}».</translation>
    </message>
</context>
<context>
    <name>PartChooser</name>
    <message>
        <source>&amp;Everything</source>
        <translation>الكتاب كله</translation>
    </message>
    <message>
        <source>&amp;Folios from</source>
        <translation>الأوراق من</translation>
    </message>
    <message>
        <source>Se&amp;ctions</source>
        <translation>أقسام</translation>
    </message>
    <message>
        <source>The first folio</source>
        <translation>الورقة الأولى</translation>
    </message>
    <message>
        <source>The last folio</source>
        <translation>الورقة الأخيرة</translation>
    </message>
    <message>
        <source>Sections</source>
        <translation>الأقسام</translation>
    </message>
    <message>
        <source>to</source>
        <translation>إلى</translation>
    </message>
    <message>
        <source>Looking for the headings…</source>
        <translation>جارٍ البحث عن العناوين…</translation>
    </message>
    <message>
        <source>Tick those to export.</source>
        <translation>أشّر على ما تريد تصديره.</translation>
    </message>
    <message>
        <source>No heading is marked yet.</source>
        <translation>لم يوسم أي عنوان بعد.</translation>
    </message>
</context>
<context>
    <name>PassageRow</name>
    <message>
        <source>The parallel&apos;s words</source>
        <translation>ألفاظ المصدر</translation>
    </message>
    <message>
        <source>Just outside this line&apos;s passage</source>
        <translation>مما قبل نص السطر أو بعده</translation>
    </message>
    <message>
        <source>Noted as a variant</source>
        <translation>فرق مقيَّد في الحاشية</translation>
    </message>
    <message>
        <source>Not in the parallel; taking drops it</source>
        <translation>ليست في المصدر، وإثبات لفظه يسقطها</translation>
    </message>
    <message>
        <source>The ink supports this</source>
        <translation>يحتملها الرسم</translation>
    </message>
    <message>
        <source>The line differs</source>
        <translation>في السطر غيرها</translation>
    </message>
    <message>
        <source>Not in the line</source>
        <translation>ليست في السطر</translation>
    </message>
</context>
<context>
    <name>PlaceCommands</name>
    <message>
        <source>&amp;Keep the base</source>
        <translation>إبقاء ما في الأصل</translation>
    </message>
    <message>
        <source>Correct this manuscript&apos;s line…</source>
        <translation>تصحيح سطر الأصل…</translation>
    </message>
    <message>
        <source>Adopt the reading of witness {0}</source>
        <translation>إثبات ما في النسخة {0}</translation>
    </message>
    <message>
        <source>Correct the line of witness {0}…</source>
        <translation>تصحيح سطر النسخة {0}…</translation>
    </message>
    <message>
        <source>&amp;Note or update</source>
        <translation>تقييد أو تحديث</translation>
    </message>
    <message>
        <source>&amp;Conjecture…</source>
        <translation>تصويب من المحقق…</translation>
    </message>
    <message>
        <source>&amp;Pass over or reopen</source>
        <translation>إغفال أو إعادة فتح</translation>
    </message>
    <message>
        <source>Note all &amp;typed changes</source>
        <translation>قيّد كل التغييرات الم&amp;كتوبة</translation>
    </message>
    <message>
        <source>There is no place of variation here.</source>
        <translation>ليس هنا موضع اختلاف.</translation>
    </message>
    <message>
        <source>All the witnesses agree here.</source>
        <translation>النسخ كلها متفقة هنا.</translation>
    </message>
    <message>
        <source>No variation is left here, so there is no entry. Any reason is a private query now.</source>
        <translation>لم يبق هنا فرق، فلا حاشية له. وما كان من تعليل صار استشكالًا خاصًا.</translation>
    </message>
    <message>
        <source>The text now follows the base here, so your reason is a private query.</source>
        <translation>صار النص هنا موافقًا للأصل، فصار تعليلك استشكالًا خاصًا.</translation>
    </message>
    <message>
        <source>These are the same words, so your spelling stays. Type in the text to change it.</source>
        <translation>هذه هي الكلمات نفسها، فيبقى رسمك كما هو. اكتب في النص لتغييره.</translation>
    </message>
    <message>
        <source>The place is noted.</source>
        <translation>قُيّد الموضع.</translation>
    </message>
    <message>
        <source>The text has “{0}” there.</source>
        <translation>المثبت «{0}».</translation>
    </message>
    <message>
        <source>The text has no words there.</source>
        <translation>لم يُثبَت في الموضع شيء.</translation>
    </message>
    <message>
        <source>That reading is probably only a misreading: look at its ink.</source>
        <translation>لعل ذلك خطأ في القراءة الآلية: انظر صورة السطر.</translation>
    </message>
    <message>
        <source>Your earlier reason stays: see that it still applies.</source>
        <translation>بقي تعليلك السابق: تحقّق من أنه ما زال مناسبًا.</translation>
    </message>
    <message>
        <source>That witness is not extant here, so it has no reading to adopt.</source>
        <translation>هذا الموضع مفقود من تلك النسخة، فليس فيها ما يُثبت.</translation>
    </message>
    <message>
        <source>The place is passed over.</source>
        <translation>أُغفل الموضع.</translation>
    </message>
    <message>
        <source>The place is open again.</source>
        <translation>أُعيد فتح الموضع.</translation>
    </message>
</context>
<context>
    <name>PlaceLabels</name>
    <message>
        <source>other words</source>
        <translation>لفظ آخر</translation>
    </message>
    <message>
        <source>omits</source>
        <translation>سقط</translation>
    </message>
    <message>
        <source>adds</source>
        <translation>زيادة</translation>
    </message>
    <message>
        <source>other order</source>
        <translation>تقديم وتأخير</translation>
    </message>
    <message>
        <source>spelling</source>
        <translation>إملاء</translation>
    </message>
    <message>
        <source>at an end or a lacuna</source>
        <translation>عند طرف أو خرم</translation>
    </message>
    <message>
        <source>open</source>
        <translation>مفتوح</translation>
    </message>
    <message>
        <source>no entry yet</source>
        <translation>لم يُقيَّد بعد</translation>
    </message>
    <message>
        <source>base kept</source>
        <translation>أُبقي الأصل</translation>
    </message>
    <message>
        <source>adopted</source>
        <translation>أُثبت من نسخة</translation>
    </message>
    <message>
        <source>conjecture</source>
        <translation>تصويب</translation>
    </message>
    <message>
        <source>passed over</source>
        <translation>مُغفَل</translation>
    </message>
    <message>
        <source>out of date</source>
        <translation>يحتاج تحديثًا</translation>
    </message>
    <message>
        <source>not extant here</source>
        <translation>مفقود منها</translation>
    </message>
    <message>
        <source>begins here</source>
        <translation>تبدأ هنا</translation>
    </message>
    <message>
        <source>ends here</source>
        <translation>تنتهي هنا</translation>
    </message>
    <message>
        <source>a lacuna begins</source>
        <translation>أول خرم</translation>
    </message>
    <message>
        <source>a lacuna ends</source>
        <translation>آخر خرم</translation>
    </message>
    <message>
        <source>! changed since</source>
        <translation>! تغيّرت بعد التقييد</translation>
    </message>
    <message>
        <source>agrees</source>
        <translation>موافقة</translation>
    </message>
    <message>
        <source>probably misread</source>
        <translation>لعله خطأ قراءة</translation>
    </message>
    <message>
        <source>not reviewed</source>
        <translation>لم يُراجع</translation>
    </message>
</context>
<context>
    <name>PlaceRows</name>
    <message>
        <source>Page</source>
        <translation>الصفحة</translation>
    </message>
    <message>
        <source>This manuscript</source>
        <translation>الأصل</translation>
    </message>
    <message>
        <source>Other witnesses</source>
        <translation>النسخ الأخرى</translation>
    </message>
    <message>
        <source>State</source>
        <translation>الحالة</translation>
    </message>
</context>
<context>
    <name>PlaceTable</name>
    <message>
        <source>Places of variation</source>
        <translation>مواضع الاختلاف</translation>
    </message>
</context>
<context>
    <name>ProjectCommands</name>
    <message>
        <source>The project is sound.</source>
        <translation>المشروع سليم.</translation>
    </message>
    <message>
        <source>&amp;Add pages…</source>
        <translation>إضافة صفحات…</translation>
    </message>
    <message>
        <source>Add a &amp;folder…</source>
        <translation>إضافة مجلد…</translation>
    </message>
    <message>
        <source>Add from a IIIF lin&amp;k…</source>
        <translation>إضافة من رابط IIIF…</translation>
    </message>
    <message>
        <source>Add a folder of &amp;line images…</source>
        <translation>إضافة مجلد صور أسطر…</translation>
    </message>
    <message>
        <source>&amp;Read the pages</source>
        <translation>قراءة الصفحات</translation>
    </message>
    <message>
        <source>Choose a PDF, a TIFF or a IIIF manifest</source>
        <translation>اختر ملف PDF أو TIFF أو بيان IIIF</translation>
    </message>
    <message>
        <source>Add a folder whose text is recorded as approved</source>
        <translation>إضافة مجلد يُسجَّل نصه معتمدًا</translation>
    </message>
    <message>
        <source>Add a folder</source>
        <translation>إضافة مجلد</translation>
    </message>
    <message>
        <source>Save a copy</source>
        <translation>حفظ نسخة</translation>
    </message>
    <message>
        <source>Saving a copy</source>
        <translation>حفظ نسخة</translation>
    </message>
    <message>
        <source>Checking</source>
        <translation>الفحص</translation>
    </message>
    <message>
        <source>Add images, PDFs, PAGE or ALTO files, or zips</source>
        <translation>إضافة صور أو ملفات PDF أو PAGE أو ALTO أو ملفات مضغوطة</translation>
    </message>
    <message>
        <source>Add &amp;part of a PDF…</source>
        <translation>إضافة جزء من ملف PDF…</translation>
    </message>
    <message>
        <source>Add a folder of f&amp;inished transcriptions…</source>
        <translation>إضافة مجلد نصوص مكتملة…</translation>
    </message>
    <message>
        <source>{0} copy</source>
        <translation>نسخة من {0}</translation>
    </message>
    <message>
        <source>A copy is saved as {0}.</source>
        <translation>حُفظت نسخة باسم {0}.</translation>
    </message>
    <message>
        <source>&amp;Save a copy…</source>
        <translation>حفظ نسخة…</translation>
    </message>
    <message>
        <source>&amp;Check the project</source>
        <translation>فحص المشروع</translation>
    </message>
</context>
<context>
    <name>ProjectJobs</name>
    <message>
        <source>Importing</source>
        <translation>الاستيراد</translation>
    </message>
    <message>
        <source>No imported correction waits for your answer.</source>
        <translation>ليس هناك تصحيح مستورد ينتظر قرارك.</translation>
    </message>
    <message>
        <source>Looking for corrections</source>
        <translation>البحث عن التصحيحات</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>القراءة</translation>
    </message>
    <message>
        <source>Aligning</source>
        <translation>توزيع النص</translation>
    </message>
    <message>
        <source>Merging</source>
        <translation>الدمج</translation>
    </message>
    <message>
        <source>Comparing the models</source>
        <translation>الموازنة بين النماذج</translation>
    </message>
    <message>
        <source>{0}: waiting</source>
        <translation>{0}: في الانتظار</translation>
    </message>
    <message>
        <source>Every page has been read.</source>
        <translation>قُرئت الصفحات كلها.</translation>
    </message>
    <message>
        <source>Lines read: {0}.</source>
        <translation>الأسطر المقروءة: {0}.</translation>
    </message>
</context>
<context>
    <name>ProjectState</name>
    <message>
        <source>The variant is noted for the apparatus.</source>
        <translation>قُيِّد الفرق في الحاشية.</translation>
    </message>
    <message>
        <source>This change waits until the project is free.</source>
        <translation>ينتظر هذا التغيير حتى يفرغ المشروع.</translation>
    </message>
    <message>
        <source>This line&apos;s text has just changed. Look at it again, and then decide.</source>
        <translation>تغيّر نص هذا السطر الآن. أعد النظر فيه ثم قرر.</translation>
    </message>
    <message>
        <source>This line is in conflict. Use one of the two wordings or type your own, then approve.</source>
        <translation>هذا السطر مختلَف فيه. أثبت أحد اللفظين أو اكتب ما تراه، ثم اعتمد.</translation>
    </message>
    <message>
        <source>Line {0} is approved with no text.</source>
        <translation>اعتُمد السطر {0} بلا نص.</translation>
    </message>
    <message>
        <source>That was the last line.</source>
        <translation>هذا آخر سطر.</translation>
    </message>
    <message>
        <source>This page&apos;s text has just changed. Look at it again, and then decide.</source>
        <translation>تغيّر نص هذه الصفحة الآن. أعد النظر فيه ثم قرر.</translation>
    </message>
    <message numerus="yes">
        <source>%n line(s) approved. Undo takes them all back.</source>
        <translation>
            <numerusform>لم يُعتمد أي سطر.</numerusform>
            <numerusform>اعتُمد سطر واحد، والتراجع يلغي اعتماده.</numerusform>
            <numerusform>اعتُمد سطران، والتراجع يلغي اعتمادهما معًا.</numerusform>
            <numerusform>اعتُمدت %n أسطر، والتراجع يلغي اعتمادها كلها.</numerusform>
            <numerusform>اعتُمد %n سطرًا، والتراجع يلغي اعتمادها كلها.</numerusform>
            <numerusform>اعتُمد %n سطر، والتراجع يلغي اعتمادها كلها.</numerusform>
        </translation>
    </message>
    <message>
        <source>Wait until the last step has been saved.</source>
        <translation>انتظر حتى تُحفظ الخطوة الأخيرة.</translation>
    </message>
    <message>
        <source>Undoing</source>
        <translation>التراجع</translation>
    </message>
    <message>
        <source>The change that waited to be saved is taken back.</source>
        <translation>أُلغي التغيير الذي كان ينتظر الحفظ.</translation>
    </message>
    <message>
        <source>Redoing</source>
        <translation>الإعادة</translation>
    </message>
    <message>
        <source>There is nothing to undo.</source>
        <translation>لا شيء للتراجع عنه.</translation>
    </message>
    <message>
        <source>The change to this page&apos;s lines is undone.</source>
        <translation>أُلغي التغيير في أسطر هذه الصفحة.</translation>
    </message>
</context>
<context>
    <name>ProjectViews</name>
    <message>
        <source>Drop photographs or a PDF here, or give a library&apos;s IIIF link.
PAGE and ALTO from eScriptorium or Transkribus come in too.</source>
        <translation>أفلت هنا صورًا أو ملف PDF، أو أعطِ رابط IIIF من إحدى المكتبات.
وتُقبل أيضًا ملفات PAGE وALTO من eScriptorium أو Transkribus.</translation>
    </message>
    <message>
        <source>M&amp;anuscript</source>
        <translation>المخطوط</translation>
    </message>
    <message>
        <source>Te&amp;xt</source>
        <translation>النص</translation>
    </message>
    <message>
        <source>Li&amp;brary</source>
        <translation>المكتبة</translation>
    </message>
    <message>
        <source>You can view, search and export this project, but nothing in it can be changed.</source>
        <translation>لك أن تعرض هذا المشروع وتبحث فيه وتصدّره، لكن لا يمكن تغيير شيء فيه.</translation>
    </message>
    <message>
        <source>&amp;Search</source>
        <translation>البحث</translation>
    </message>
    <message>
        <source>&amp;Edition</source>
        <translation>النشرة</translation>
    </message>
    <message>
        <source>&amp;Collation</source>
        <translation>المقابلة</translation>
    </message>
    <message>
        <source>&amp;Models</source>
        <translation>النماذج</translation>
    </message>
    <message>
        <source>Back to the pages</source>
        <translation>العودة إلى الصفحات</translation>
    </message>
    <message>
        <source>No pages yet</source>
        <translation>لا صفحات بعد</translation>
    </message>
</context>
<context>
    <name>QAbstractFileIconProvider</name>
    <message>
        <source>Folder</source>
        <translation>مجلد</translation>
    </message>
</context>
<context>
    <name>QFileDialog</name>
    <message>
        <source>&amp;Look in:</source>
        <translation>المجلد:</translation>
    </message>
    <message>
        <source>Files of &amp;type:</source>
        <translation>نوع الملفات:</translation>
    </message>
</context>
<context>
    <name>QPlatformTheme</name>
    <message>
        <source>OK</source>
        <translation>موافق</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>إلغاء</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>إغلاق</translation>
    </message>
</context>
<context>
    <name>QuotationCommands</name>
    <message>
        <source>&amp;Quotations</source>
        <translation>الآيات والنقول</translation>
    </message>
    <message>
        <source>Next proposed quotation of the Qur&apos;an</source>
        <translation>الآية المقترحة التالية</translation>
    </message>
    <message>
        <source>Take it with the vowelled text</source>
        <translation>إثباتها بنصها المشكول</translation>
    </message>
    <message>
        <source>Take its reference only</source>
        <translation>إثبات عزوها فقط</translation>
    </message>
    <message>
        <source>Print the Qur&apos;an&apos;s words here, or the scribe&apos;s</source>
        <translation>التبديل هنا بين لفظ المصحف ولفظ الناسخ</translation>
    </message>
    <message>
        <source>Choose another verse</source>
        <translation>اختيار آية أخرى</translation>
    </message>
    <message>
        <source>Dismiss the proposed quotation</source>
        <translation>رفض الآية المقترحة</translation>
    </message>
    <message>
        <source>Take all sure quotations with the vowelled text</source>
        <translation>إثبات كل الآيات المؤكدة بنصها المشكول</translation>
    </message>
    <message>
        <source>Take the references of all sure quotations</source>
        <translation>إثبات عزو كل الآيات المؤكدة</translation>
    </message>
    <message>
        <source>Find the source of the selection…</source>
        <translation>البحث عن مصدر النص المحدد…</translation>
    </message>
    <message>
        <source>These pages are still being searched for quotations.</source>
        <translation>ما زال البحث عن الآيات جاريًا في هذه الصفحات.</translation>
    </message>
    <message>
        <source>No quotation is proposed here. Select its words to look them up in the Qur&apos;an.</source>
        <translation>لا آية مقترحة هنا. حدّد الكلمات للبحث عنها في المصحف.</translation>
    </message>
    <message>
        <source>No verse of the Qur&apos;an is like these words.</source>
        <translation>ليس في المصحف آية تشبه هذه الكلمات.</translation>
    </message>
    <message>
        <source>No other verse has these words.</source>
        <translation>لم ترد هذه الكلمات في آية أخرى.</translation>
    </message>
    <message>
        <source>Looking for quotations</source>
        <translation>البحث عن الآيات</translation>
    </message>
    <message>
        <source>No proposed quotation of the Qur&apos;an is left.</source>
        <translation>لم تبقَ آية مقترحة.</translation>
    </message>
    <message numerus="yes">
        <source>%n quotation(s) taken.</source>
        <translation>
            <numerusform>لم يُثبَت أي موضع.</numerusform>
            <numerusform>أُثبت موضع واحد.</numerusform>
            <numerusform>أُثبت موضعان.</numerusform>
            <numerusform>أُثبتت %n مواضع.</numerusform>
            <numerusform>أُثبت %n موضعًا.</numerusform>
            <numerusform>أُثبت %n موضع.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n proposal(s) left for you to decide.</source>
        <translation>
            <numerusform>لم يبقَ مقترح ينتظر قرارك.</numerusform>
            <numerusform>بقي مقترح واحد ينتظر قرارك.</numerusform>
            <numerusform>بقي مقترحان ينتظران قرارك.</numerusform>
            <numerusform>بقيت %n مقترحات تنتظر قرارك.</numerusform>
            <numerusform>بقي %n مقترحًا ينتظر قرارك.</numerusform>
            <numerusform>بقي %n مقترح ينتظر قرارك.</numerusform>
        </translation>
    </message>
    <message>
        <source>Taking quotations</source>
        <translation>إثبات الآيات</translation>
    </message>
    <message>
        <source>Select the quoted words first.</source>
        <translation>حدّد الكلمات المنقولة أولًا.</translation>
    </message>
    <message>
        <source>Looking for the source</source>
        <translation>البحث عن المصدر</translation>
    </message>
    <message>
        <source>No passage of the library is close to these words. A longer selection may find one.</source>
        <translation>ليس في المكتبة موضع يقارب هذه الكلمات. قد يفيد تحديد نص أطول.</translation>
    </message>
</context>
<context>
    <name>QuotationPanel</name>
    <message>
        <source>Sura and verse</source>
        <translation>السورة والآية</translation>
    </message>
    <message>
        <source>The Qur&apos;an&apos;s words</source>
        <translation>لفظ المصحف</translation>
    </message>
    <message>
        <source>Qur&apos;an?</source>
        <translation>آية؟</translation>
    </message>
    <message>
        <source>With vowels</source>
        <translation>بالشكل</translation>
    </message>
    <message>
        <source>Reference only</source>
        <translation>العزو فقط</translation>
    </message>
    <message>
        <source>Supply {0}</source>
        <translation>زيادة {0}</translation>
    </message>
    <message>
        <source>Leave out {1}</source>
        <translation>إسقاط {1}</translation>
    </message>
    <message>
        <source>Print {0} for {1}</source>
        <translation>إثبات {0} بدل {1}</translation>
    </message>
    <message>
        <source>{0} of {1}</source>
        <translation>{0} من {1}</translation>
    </message>
    <message>
        <source>These may be the machine&apos;s misreadings. Review the lines first.</source>
        <translation>قد تكون هذه أخطاء في القراءة الآلية. راجع الأسطر أولًا.</translation>
    </message>
    <message>
        <source>The scribe&apos;s words stay unless you tick them. A note gives the other wording.</source>
        <translation>يبقى لفظ الناسخ ما لم تؤشّر عليه، ويُذكر اللفظ الآخر في الحاشية.</translation>
    </message>
</context>
<context>
    <name>RecentProjectList</name>
    <message>
        <source>Recent projects</source>
        <translation>المشاريع الأخيرة</translation>
    </message>
    <message>
        <source>Today</source>
        <translation>اليوم</translation>
    </message>
    <message>
        <source>It is no longer here. Choose it to say where it is now.</source>
        <translation>لم يعد في مكانه. اختره لتعيين مكانه الجديد.</translation>
    </message>
    <message>
        <source>Its progress is shown once you have opened it.</source>
        <translation>يظهر ما أُنجز منه بعد أن تفتحه.</translation>
    </message>
    <message>
        <source>Pages: {0:,} · Lines reviewed: {1:,} of {2:,}</source>
        <translation>الصفحات: {0:,} · الأسطر المراجَعة: {1:,} من {2:,}</translation>
    </message>
</context>
<context>
    <name>ReviewFooter</name>
    <message>
        <source>Drop the edit</source>
        <translation>إلغاء التعديل</translation>
    </message>
    <message>
        <source>Illegible</source>
        <translation>غير مقروء</translation>
    </message>
    <message>
        <source>Doubtful</source>
        <translation>مشكوك فيه</translation>
    </message>
    <message>
        <source>Approve the page</source>
        <translation>اعتماد الصفحة</translation>
    </message>
    <message>
        <source>Approve</source>
        <translation>اعتماد</translation>
    </message>
</context>
<context>
    <name>ReviewPanel</name>
    <message>
        <source>Go back to the decided te&amp;xt</source>
        <translation>الرجوع إلى النص المراجَع</translation>
    </message>
    <message>
        <source>Most &amp;doubtful first</source>
        <translation>الأكثر شكًّا أولًا</translation>
    </message>
    <message>
        <source>Other &amp;readings</source>
        <translation>القراءات الأخرى</translation>
    </message>
    <message>
        <source>&amp;History</source>
        <translation>السجل</translation>
    </message>
    <message>
        <source>The &amp;page&apos;s text</source>
        <translation>نص الصفحة</translation>
    </message>
    <message>
        <source>&amp;Vowels and rare letters</source>
        <translation>الحركات والحروف النادرة</translation>
    </message>
    <message>
        <source>&amp;Next line</source>
        <translation>السطر التالي</translation>
    </message>
    <message>
        <source>&amp;Previous line</source>
        <translation>السطر السابق</translation>
    </message>
    <message>
        <source>Next &amp;unreviewed line</source>
        <translation>التالي مما لم يُراجع</translation>
    </message>
    <message>
        <source>Next page</source>
        <translation>الصفحة التالية</translation>
    </message>
    <message>
        <source>Previous page</source>
        <translation>الصفحة السابقة</translation>
    </message>
</context>
<context>
    <name>ReviewPosition</name>
    <message>
        <source>That line has been replaced by a newer outline; open its page again.</source>
        <translation>حلّت محل ذلك السطر حدود أحدث، فافتح صفحته من جديد.</translation>
    </message>
    <message>
        <source>Every line has been reviewed.</source>
        <translation>روجعت الأسطر كلها.</translation>
    </message>
    <message>
        <source>The line that you were on has been removed, so the nearest line is shown.</source>
        <translation>حُذف السطر الذي كنت فيه، فعُرض أقرب سطر إليه.</translation>
    </message>
</context>
<context>
    <name>ScribesWord</name>
    <message>
        <source>The word as the scribe wrote it</source>
        <translation>الكلمة كما كتبها الناسخ</translation>
    </message>
    <message>
        <source>An edit of this line waits for approval, and is not shown.</source>
        <translation>في هذا السطر تعديل ينتظر الاعتماد، وهو غير معروض.</translation>
    </message>
    <message>
        <source>Not reviewed. If the machine misread it, press F2.</source>
        <translation>لم يُراجع. إن أخطأت القراءة الآلية فاضغط F2.</translation>
    </message>
</context>
<context>
    <name>SearchScreen</name>
    <message>
        <source>Tell &amp;vowels and hamzas apart</source>
        <translation>تمييز الحركات والهمزات</translation>
    </message>
    <message>
        <source>&amp;Whole words</source>
        <translation>كلمات تامة</translation>
    </message>
    <message>
        <source>Unreviewed lines are searched by their ink too.</source>
        <translation>يُبحث في صور الأسطر غير المراجَعة أيضًا.</translation>
    </message>
    <message>
        <source>Find</source>
        <translation>بحث</translation>
    </message>
    <message>
        <source>Replace with</source>
        <translation>النص البديل</translation>
    </message>
    <message>
        <source>Type a word or a phrase, and press Enter. Each place is shown with its ink.</source>
        <translation>اكتب كلمة أو عبارة ثم اضغط Enter، فيُعرض كل موضع مع صورته.</translation>
    </message>
    <message>
        <source>Replace the ticked</source>
        <translation>استبدال المحدد</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>تراجع</translation>
    </message>
    <message>
        <source>Tick &amp;other spellings too</source>
        <translation>تحديد ما اختلف إملاؤه أيضًا</translation>
    </message>
    <message>
        <source>Nothing was found.</source>
        <translation>لم يوجد شيء.</translation>
    </message>
    <message>
        <source>In the text: {0}. Only in the ink: {1}. Double-click one to go to it.</source>
        <translation>في النص: {0}. مما يحتمله الرسم فقط: {1}. انقر نتيجة مرتين للانتقال إليها.</translation>
    </message>
    <message>
        <source>in a note</source>
        <translation>في تعليق</translation>
    </message>
    <message>
        <source>in the edited text</source>
        <translation>في النص المحقق</translation>
    </message>
    <message>
        <source>in the proposal</source>
        <translation>في المقترح</translation>
    </message>
    <message>
        <source>Replacing</source>
        <translation>الاستبدال</translation>
    </message>
    <message>
        <source>Searching</source>
        <translation>البحث</translation>
    </message>
    <message>
        <source>Find:</source>
        <translation>ابحث عن:</translation>
    </message>
    <message>
        <source>Replace with:</source>
        <translation>ضع مكانه:</translation>
    </message>
    <message>
        <source>in the ink: {0:.0%}</source>
        <translation>يحتمله الرسم: {0:.0%}</translation>
    </message>
    <message>
        <source>in conflict: {0}</source>
        <translation>مختلَف فيه: {0}</translation>
    </message>
    <message>
        <source>Lines changed: {0}. Unreviewed ones still wait for your approval.</source>
        <translation>الأسطر التي تغيرت: {0}. وما لم يُراجع منها ما زال ينتظر اعتمادك.</translation>
    </message>
</context>
<context>
    <name>Settings</name>
    <message>
        <source>Shortcuts</source>
        <translation>اختصارات المفاتيح</translation>
    </message>
    <message>
        <source>&amp;Font of the text:</source>
        <translation>خط عرض النص:</translation>
    </message>
    <message>
        <source>the proposal</source>
        <translation>المقترح</translation>
    </message>
    <message>
        <source>the visual reading</source>
        <translation>قراءة الرسم</translation>
    </message>
    <message>
        <source>&amp;Size of the text:</source>
        <translation>حجم النص:</translation>
    </message>
    <message>
        <source>&amp;Open unreviewed lines with:</source>
        <translation>ما يُعرض في السطر غير المراجَع:</translation>
    </message>
    <message>
        <source>Under an Arabic layout, press the same keys.</source>
        <translation>مع لوحة المفاتيح العربية اضغط المفاتيح نفسها.</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>الإعدادات</translation>
    </message>
</context>
<context>
    <name>SharedCollation</name>
    <message>
        <source>Collating</source>
        <translation>جارٍ إجراء المقابلة</translation>
    </message>
</context>
<context>
    <name>SourceChooser</name>
    <message>
        <source>Sources in the library</source>
        <translation>المصادر في المكتبة</translation>
    </message>
    <message>
        <source>Mark as a quotation</source>
        <translation>وسمه نقلًا</translation>
    </message>
    <message>
        <source>Mark as a hadith</source>
        <translation>وسمه حديثًا</translation>
    </message>
</context>
<context>
    <name>SpellingCommands</name>
    <message>
        <source>Standard spelling for the selection, or the whole text</source>
        <translation>الإملاء القياسي للمحدَّد أو للنص كله</translation>
    </message>
    <message>
        <source>Next unsure spelling</source>
        <translation>الإملاء المشكوك فيه التالي</translation>
    </message>
    <message>
        <source>Previous unsure spelling</source>
        <translation>الإملاء المشكوك فيه السابق</translation>
    </message>
    <message>
        <source>Always spell this word so</source>
        <translation>اكتب هذه الكلمة هكذا دائمًا</translation>
    </message>
    <message>
        <source>Rules of spelling…</source>
        <translation>قواعد الإملاء…</translation>
    </message>
    <message>
        <source>Take spelling {0}</source>
        <translation>إثبات الوجه {0}</translation>
    </message>
    <message>
        <source>&amp;Spelling</source>
        <translation>الإملاء</translation>
    </message>
    <message>
        <source>Standard spelling</source>
        <translation>الإملاء القياسي</translation>
    </message>
    <message>
        <source>No spelling needed to change.</source>
        <translation>لم يحتج الإملاء إلى تغيير.</translation>
    </message>
    <message numerus="yes">
        <source>%n word(s) respelt.</source>
        <translation>
            <numerusform>لم يتغير إملاء أي كلمة.</numerusform>
            <numerusform>تغير إملاء كلمة واحدة.</numerusform>
            <numerusform>تغير إملاء كلمتين.</numerusform>
            <numerusform>تغير إملاء %n كلمات.</numerusform>
            <numerusform>تغير إملاء %n كلمة.</numerusform>
            <numerusform>تغير إملاء %n كلمة.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n spelling(s) unsure: {0} goes to the next.</source>
        <translation>
            <numerusform>لا شك في أي كلمة، و{0} ينقل إلى التالية.</numerusform>
            <numerusform>كلمة واحدة مشكوك فيها، و{0} ينقل إليها.</numerusform>
            <numerusform>كلمتان مشكوك فيهما، و{0} ينقل إلى التالية.</numerusform>
            <numerusform>%n كلمات مشكوك فيها، و{0} ينقل إلى التالية.</numerusform>
            <numerusform>%n كلمة مشكوك فيها، و{0} ينقل إلى التالية.</numerusform>
            <numerusform>%n كلمة مشكوك فيها، و{0} ينقل إلى التالية.</numerusform>
        </translation>
    </message>
    <message>
        <source>Looking for unsure spellings</source>
        <translation>البحث عن الإملاء المشكوك فيه</translation>
    </message>
    <message>
        <source>No unsure spelling is left.</source>
        <translation>لم يبق إملاء مشكوك فيه.</translation>
    </message>
    <message>
        <source>Put the cursor in one of the scribe&apos;s words first.</source>
        <translation>ضع المؤشر أولًا في كلمة من كلمات الناسخ.</translation>
    </message>
    <message>
        <source>“{0}” is always spelt “{1}”.</source>
        <translation>تُكتب «{0}» دائمًا «{1}».</translation>
    </message>
</context>
<context>
    <name>SpellingPanel</name>
    <message>
        <source>Spelling?</source>
        <translation>الإملاء؟</translation>
    </message>
</context>
<context>
    <name>SpellingRulesDialog</name>
    <message>
        <source>Rules of spelling</source>
        <translation>قواعد الإملاء</translation>
    </message>
    <message>
        <source>The scribe&apos;s form</source>
        <translation>ما كتبه الناسخ</translation>
    </message>
    <message>
        <source>Always spelt</source>
        <translation>تُكتب دائمًا</translation>
    </message>
    <message>
        <source>Your spelling</source>
        <translation>إملاؤك</translation>
    </message>
    <message>
        <source>Add the rule</source>
        <translation>إضافة القاعدة</translation>
    </message>
    <message>
        <source>Remove the rule</source>
        <translation>حذف القاعدة</translation>
    </message>
    <message>
        <source>Standard spelling follows these rules from its next run. A rule with no spelling leaves the word alone.</source>
        <translation>يتبع الإملاء القياسي هذه القواعد من المرة القادمة. والقاعدة التي لا إملاء فيها تترك الكلمة على حالها.</translation>
    </message>
    <message>
        <source>left alone</source>
        <translation>تُترك على حالها</translation>
    </message>
</context>
<context>
    <name>StartScreen</name>
    <message>
        <source>Remove from this list</source>
        <translation>إزالة من هذه القائمة</translation>
    </message>
    <message>
        <source>The projects that you open will be listed here.</source>
        <translation>تظهر هنا المشاريع التي تفتحها.</translation>
    </message>
    <message>
        <source>Recent projects</source>
        <translation>المشاريع الأخيرة</translation>
    </message>
    <message>
        <source>The machine reads and shows why. You decide.</source>
        <translation>الآلة تقرأ وتبيّن حجتها، والقرار لك.</translation>
    </message>
    <message>
        <source>Or drop photographs or a PDF on this window.</source>
        <translation>أو أفلت في هذه النافذة صورًا أو ملف PDF.</translation>
    </message>
    <message>
        <source>Version {0}</source>
        <translation>الإصدار {0}</translation>
    </message>
    <message>
        <source>Where is {0} now?</source>
        <translation>أين {0} الآن؟</translation>
    </message>
</context>
<context>
    <name>StatusBar</name>
    <message>
        <source>Changes not saved yet: {0}</source>
        <translation>تغييرات لم تُحفظ بعد: {0}</translation>
    </message>
    <message>
        <source>{0} of {1} lines left to review</source>
        <translation>بقي للمراجعة من الأسطر {0} من {1}</translation>
    </message>
    <message>
        <source>signing as {0}</source>
        <translation>المراجِع: {0}</translation>
    </message>
</context>
<context>
    <name>TextMarkingCommands</name>
    <message>
        <source>Keep the wording that the text has</source>
        <translation>إبقاء اللفظ الذي في النص</translation>
    </message>
    <message>
        <source>Take the other wording</source>
        <translation>إثبات اللفظ الآخر</translation>
    </message>
    <message>
        <source>Go to the marks at the cursor, or back</source>
        <translation>الانتقال إلى الوسوم عند المؤشر، أو الرجوع منها</translation>
    </message>
    <message>
        <source>There is no mark at the cursor.</source>
        <translation>لا وسم عند المؤشر.</translation>
    </message>
    <message>
        <source>There are no rival wordings at the cursor.</source>
        <translation>لا اختلاف بين الزملاء عند المؤشر.</translation>
    </message>
</context>
<context>
    <name>TextScreen</name>
    <message>
        <source>Correct the &amp;transcription of this word</source>
        <translation>تصحيح قراءة هذه الكلمة في المخطوط</translation>
    </message>
    <message>
        <source>&amp;Vowels and rare letters</source>
        <translation>الحركات والحروف النادرة</translation>
    </message>
    <message>
        <source>Go to the beginning of the text</source>
        <translation>الانتقال إلى أول النص</translation>
    </message>
    <message>
        <source>Go to the end of the text</source>
        <translation>الانتقال إلى آخر النص</translation>
    </message>
    <message>
        <source>Page</source>
        <translation>الصفحة</translation>
    </message>
    <message>
        <source>Beside the word at the cursor</source>
        <translation>ما يتصل بالكلمة التي عند المؤشر</translation>
    </message>
</context>
<context>
    <name>TopBar</name>
    <message>
        <source>Views and actions</source>
        <translation>الأقسام والأوامر</translation>
    </message>
</context>
<context>
    <name>UndoHistory</name>
    <message>
        <source>Undone: {0}</source>
        <translation>تراجُع: {0}</translation>
    </message>
    <message>
        <source>There is nothing to redo.</source>
        <translation>لا شيء يُعاد.</translation>
    </message>
    <message>
        <source>Redone: {0}</source>
        <translation>إعادة: {0}</translation>
    </message>
    <message>
        <source>That step cannot be redone, because its line has changed since.</source>
        <translation>لا تمكن إعادة تلك الخطوة، لأن سطرها تغيّر بعدها.</translation>
    </message>
    <message>
        <source>“{0}” is put in.</source>
        <translation>زيدت «{0}».</translation>
    </message>
    <message>
        <source>“{0}” is taken out.</source>
        <translation>حُذفت «{0}».</translation>
    </message>
    <message>
        <source>“{0}” takes the place of “{1}”.</source>
        <translation>صارت «{0}» مكان «{1}».</translation>
    </message>
    <message numerus="yes">
        <source>the approval of %n line(s).</source>
        <translation>
            <numerusform>اعتماد الأسطر.</numerusform>
            <numerusform>اعتماد سطر واحد.</numerusform>
            <numerusform>اعتماد سطرين.</numerusform>
            <numerusform>اعتماد %n أسطر.</numerusform>
            <numerusform>اعتماد %n سطرًا.</numerusform>
            <numerusform>اعتماد %n سطر.</numerusform>
        </translation>
    </message>
    <message>
        <source>marking line {0} as doubtful.</source>
        <translation>عدّ السطر {0} مشكوكًا فيه.</translation>
    </message>
    <message>
        <source>marking line {0} as illegible.</source>
        <translation>عدّ السطر {0} غير مقروء.</translation>
    </message>
    <message>
        <source>the approval of line {0}.</source>
        <translation>اعتماد السطر {0}.</translation>
    </message>
    <message numerus="yes">
        <source>standard spelling in %n line(s).</source>
        <translation>
            <numerusform>الإملاء القياسي.</numerusform>
            <numerusform>الإملاء القياسي في سطر واحد.</numerusform>
            <numerusform>الإملاء القياسي في سطرين.</numerusform>
            <numerusform>الإملاء القياسي في %n أسطر.</numerusform>
            <numerusform>الإملاء القياسي في %n سطرًا.</numerusform>
            <numerusform>الإملاء القياسي في %n سطر.</numerusform>
        </translation>
    </message>
    <message>
        <source>the mark {0}.</source>
        <translation>الوسم {0}.</translation>
    </message>
    <message>
        <source>removing the mark {0}.</source>
        <translation>إزالة الوسم {0}.</translation>
    </message>
    <message>
        <source>noting the variant “{0}”.</source>
        <translation>تقييد الفرق «{0}».</translation>
    </message>
    <message>
        <source>rejecting a reading.</source>
        <translation>رفض قراءة.</translation>
    </message>
    <message>
        <source>taking a reading.</source>
        <translation>إثبات قراءة.</translation>
    </message>
</context>
<context>
    <name>WindowCommands</name>
    <message>
        <source>&amp;New project…</source>
        <translation>مشروع جديد…</translation>
    </message>
    <message>
        <source>&amp;Open a project…</source>
        <translation>فتح مشروع…</translation>
    </message>
    <message>
        <source>Try the &amp;demo</source>
        <translation>تجربة المثال</translation>
    </message>
    <message>
        <source>Open recen&amp;t</source>
        <translation>فتح مشروع سابق</translation>
    </message>
    <message>
        <source>Close the pro&amp;ject</source>
        <translation>إغلاق المشروع</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>خروج</translation>
    </message>
    <message>
        <source>Your &amp;name…</source>
        <translation>اسمك…</translation>
    </message>
    <message>
        <source>&amp;Settings…</source>
        <translation>الإعدادات…</translation>
    </message>
    <message>
        <source>&amp;Shortcuts</source>
        <translation>اختصارات المفاتيح</translation>
    </message>
    <message>
        <source>&amp;How to review</source>
        <translation>طريقة المراجعة</translation>
    </message>
    <message>
        <source>Colo&amp;urs</source>
        <translation>الألوان</translation>
    </message>
    <message>
        <source>&amp;Light</source>
        <translation>فاتحة</translation>
    </message>
    <message>
        <source>&amp;Dark</source>
        <translation>داكنة</translation>
    </message>
    <message>
        <source>As the &amp;system</source>
        <translation>بحسب النظام</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>&amp;ملف</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>&amp;تحرير</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>&amp;عرض</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>م&amp;ساعدة</translation>
    </message>
    <message>
        <source>The last e&amp;xport</source>
        <translation>آخر ما صُدِّر</translation>
    </message>
    <message>
        <source>The &amp;edition&apos;s pages</source>
        <translation>صفحات النشرة</translation>
    </message>
    <message>
        <source>&amp;Go</source>
        <translation>انت&amp;قال</translation>
    </message>
    <message>
        <source>&amp;Review</source>
        <translation>الم&amp;راجعة</translation>
    </message>
    <message>
        <source>&amp;Markup</source>
        <translation>ال&amp;وسم</translation>
    </message>
    <message>
        <source>Te&amp;xt</source>
        <translation>ال&amp;نص</translation>
    </message>
    <message>
        <source>&amp;Pages</source>
        <translation>ال&amp;صفحات</translation>
    </message>
    <message>
        <source>L&amp;ines</source>
        <translation>الأس&amp;طر</translation>
    </message>
    <message>
        <source>&amp;Teach</source>
        <translation>الت&amp;دريب</translation>
    </message>
    <message>
        <source>&amp;Language</source>
        <translation>النموذج الل&amp;غوي</translation>
    </message>
    <message>
        <source>&amp;Select a word</source>
        <translation>تحديد كلمة</translation>
    </message>
    <message>
        <source>Word &amp;choices</source>
        <translation>وجوه الكلمة</translation>
    </message>
    <message>
        <source>&amp;Other readings</source>
        <translation>القراءات الأخرى</translation>
    </message>
    <message>
        <source>&amp;Damage and gaps</source>
        <translation>الطمس والسقط والبياض</translation>
    </message>
    <message>
        <source>The &amp;scribe&apos;s work</source>
        <translation>عمل الناسخ</translation>
    </message>
    <message>
        <source>The &amp;margin</source>
        <translation>الهامش</translation>
    </message>
    <message>
        <source>The &amp;editor&apos;s changes</source>
        <translation>عمل المحقق</translation>
    </message>
    <message>
        <source>&amp;Headings, paragraphs and verse</source>
        <translation>العناوين والفقرات والشعر</translation>
    </message>
    <message>
        <source>&amp;Quotations and names</source>
        <translation>النقول والأعلام</translation>
    </message>
    <message>
        <source>&amp;Colleagues&apos; wordings</source>
        <translation>ألفاظ الزملاء</translation>
    </message>
    <message>
        <source>No project has been opened yet</source>
        <translation>لم يُفتح مشروع بعد</translation>
    </message>
    <message>
        <source>Manuscript</source>
        <translation>مخطوط</translation>
    </message>
    <message>
        <source>New project</source>
        <translation>مشروع جديد</translation>
    </message>
    <message>
        <source>Open a project (a folder whose name ends in .athar)</source>
        <translation>فتح مشروع (مجلد ينتهي اسمه بـ ‎.athar)</translation>
    </message>
    <message>
        <source>Preparing the demo</source>
        <translation>إعداد المثال</translation>
    </message>
</context>
<context>
    <name>WitnessCard</name>
    <message>
        <source>Correct a misreading in this witness</source>
        <translation>تصحيح خطأ قراءة في هذه النسخة</translation>
    </message>
</context>
<context>
    <name>WitnessCards</name>
    <message>
        <source>Base</source>
        <translation>الأصل</translation>
    </message>
    <message>
        <source>not reviewed</source>
        <translation>لم يُراجع</translation>
    </message>
    <message>
        <source>Keep the base manuscript&apos;s words</source>
        <translation>إبقاء لفظ الأصل</translation>
    </message>
    <message>
        <source>Adopt the reading of {0}</source>
        <translation>إثبات ما في {0}</translation>
    </message>
</context>
<context>
    <name>WitnessCommands</name>
    <message>
        <source>Add a &amp;project…</source>
        <translation>إضافة مشروع…</translation>
    </message>
    <message>
        <source>Add a text of the &amp;library…</source>
        <translation>إضافة نص من المكتبة…</translation>
    </message>
    <message>
        <source>Add a &amp;file…</source>
        <translation>إضافة ملف…</translation>
    </message>
    <message>
        <source>Change a &amp;siglum or description…</source>
        <translation>تغيير رمز أو وصف…</translation>
    </message>
    <message>
        <source>Find a witness that has &amp;moved…</source>
        <translation>تحديد مكان نسخة نُقلت…</translation>
    </message>
    <message>
        <source>&amp;Remove a witness…</source>
        <translation>إزالة نسخة…</translation>
    </message>
    <message>
        <source>Choose a text: plain, mARkdown, TEI, Word or HTML</source>
        <translation>اختر نصًّا: نص عادي أو mARkdown أو TEI أو Word أو HTML</translation>
    </message>
    <message>
        <source>Choose the other manuscript&apos;s project</source>
        <translation>اختر مشروع المخطوط الآخر</translation>
    </message>
    <message>
        <source>&amp;Siglum:</source>
        <translation>الرمز:</translation>
    </message>
    <message>
        <source>&amp;Description:</source>
        <translation>الوصف:</translation>
    </message>
    <message>
        <source>&amp;This manuscript&apos;s siglum:</source>
        <translation>رمز &amp;هذه المخطوطة:</translation>
    </message>
    <message>
        <source>The edition lists its witnesses so. Entries in the apparatus follow a change of siglum.</source>
        <translation>بهذا تُذكر النسخة في صدر التحقيق. وإذا تغيّر الرمز تبعته الحواشي.</translation>
    </message>
    <message>
        <source>Add a witness</source>
        <translation>إضافة نسخة</translation>
    </message>
    <message>
        <source>The library has no texts yet.</source>
        <translation>ليس في المكتبة نصوص بعد.</translation>
    </message>
    <message>
        <source>&amp;Witness:</source>
        <translation>النسخة:</translation>
    </message>
    <message>
        <source>There are no other witnesses yet.</source>
        <translation>لا نسخ أخرى بعد.</translation>
    </message>
    <message>
        <source>Change a siglum or description</source>
        <translation>تغيير رمز أو وصف</translation>
    </message>
    <message>
        <source>a project</source>
        <translation>مشروع</translation>
    </message>
    <message>
        <source>a text file</source>
        <translation>ملف نصي</translation>
    </message>
    <message>
        <source>Find a witness that has moved</source>
        <translation>تحديد مكان نسخة نُقلت</translation>
    </message>
    <message>
        <source>It &amp;is:</source>
        <translation>نوعها:</translation>
    </message>
    <message>
        <source>{0} is not the project that was registered as {1}. Use it all the same?</source>
        <translation>{0} غير المشروع الذي سُجّل بالرمز {1}. أتستعمله مع ذلك؟</translation>
    </message>
    <message>
        <source>If the apparatus cites it, it stays there and in the list, and is only no longer collated.</source>
        <translation>إن كانت مذكورة في الحواشي بقيت فيها وفي قائمة النسخ، وتوقفت مقابلتها فقط.</translation>
    </message>
    <message>
        <source>Remove a witness</source>
        <translation>إزالة نسخة</translation>
    </message>
</context>
<context>
    <name>WitnessPanel</name>
    <message>
        <source>Ne&amp;xt open place</source>
        <translation>الموضع المفتوح التالي</translation>
    </message>
    <message>
        <source>Pre&amp;vious open place</source>
        <translation>الموضع المفتوح السابق</translation>
    </message>
    <message>
        <source>&amp;Witnesses</source>
        <translation>النسخ</translation>
    </message>
    <message>
        <source>! Out of date: {0} updates it</source>
        <translation>! يحتاج تحديثًا: اضغط {0}</translation>
    </message>
    <message>
        <source>+ No entry yet: {0} makes it</source>
        <translation>+ لم يُقيَّد بعد: {0} يقيّده</translation>
    </message>
    <message>
        <source>Only the spelling differs</source>
        <translation>فرق في الإملاء فقط</translation>
    </message>
    <message>
        <source>Probably only misread</source>
        <translation>لعله خطأ قراءة فقط</translation>
    </message>
    <message>
        <source>The witnesses agree</source>
        <translation>النسخ متفقة</translation>
    </message>
    <message>
        <source>The collation is not ready yet.</source>
        <translation>لم تتم المقابلة بعد.</translation>
    </message>
    <message>
        <source>Add a witness in Collation first.</source>
        <translation>أضف نسخة في «المقابلة» أولًا.</translation>
    </message>
    <message>
        <source>There is no open place further on.</source>
        <translation>لا موضع مفتوح في هذا الاتجاه.</translation>
    </message>
</context>
<context>
    <name>WordKeys</name>
    <message>
        <source>Next doubtful &amp;word</source>
        <translation>الكلمة التالية المشكوك فيها</translation>
    </message>
    <message>
        <source>Previous doubtful word</source>
        <translation>الكلمة السابقة المشكوك فيها</translation>
    </message>
    <message>
        <source>Select the word to the left</source>
        <translation>تحديد الكلمة التي إلى اليسار</translation>
    </message>
    <message>
        <source>Select the word to the right</source>
        <translation>تحديد الكلمة التي إلى اليمين</translation>
    </message>
    <message>
        <source>Select word {0}</source>
        <translation>تحديد الكلمة {0}</translation>
    </message>
</context>
<context>
    <name>_Delegate</name>
    <message>
        <source>no lines</source>
        <translation>لا أسطر</translation>
    </message>
    <message>
        <source>set aside</source>
        <translation>منحّاة</translation>
    </message>
    <message>
        <source>{0} of {1}</source>
        <translation>{0} من {1}</translation>
    </message>
</context>
<context>
    <name>_Offers</name>
    <message>
        <source>With the proposal&apos;s changes</source>
        <translation>بتغييرات المقترح</translation>
    </message>
    <message>
        <source>The parallel&apos;s whole wording</source>
        <translation>لفظ المصدر كاملًا</translation>
    </message>
    <message>
        <source>A second model&apos;s reading</source>
        <translation>قراءة نموذج ثانٍ</translation>
    </message>
    <message>
        <source>Visual reading, with the expected share of right letters</source>
        <translation>قراءة الرسم، مع النسبة المتوقعة لصحة حروفها</translation>
    </message>
    <message>
        <source>Other readings of the ink, each with its chance among the best 25</source>
        <translation>وجوه أخرى يحتملها الرسم، مع احتمال كل منها بين أقوى 25 وجهًا</translation>
    </message>
    <message>
        <source>a machine&apos;s text</source>
        <translation>قراءة آلية</translation>
    </message>
    <message>
        <source>In conflict: decided by {0}</source>
        <translation>مختلَف فيه: هذا ما أثبته {0}</translation>
    </message>
    <message>
        <source>Imported</source>
        <translation>مستورد</translation>
    </message>
</context>
<context>
    <name>_Pages</name>
    <message>
        <source>The layout is doubtful.</source>
        <translation>التخطيط مشكوك فيه.</translation>
    </message>
    <message>
        <source>The layout is marked as right.</source>
        <translation>حُكم بصحة التخطيط.</translation>
    </message>
</context>
<context>
    <name>_Sources</name>
    <message>
        <source>Title</source>
        <translation>العنوان</translation>
    </message>
    <message>
        <source>Author</source>
        <translation>المؤلف</translation>
    </message>
    <message>
        <source>File</source>
        <translation>الملف</translation>
    </message>
    <message>
        <source>Words</source>
        <translation>الكلمات</translation>
    </message>
    <message>
        <source>Machine-read words</source>
        <translation>كلمات قرأتها الآلة</translation>
    </message>
</context>
<context>
    <name>_WitnessTable</name>
    <message>
        <source>Siglum</source>
        <translation>الرمز</translation>
    </message>
    <message>
        <source>Description</source>
        <translation>الوصف</translation>
    </message>
</context>
<context>
    <name>collation</name>
    <message>
        <source>The edition &amp;reads:</source>
        <translation>المثبت:</translation>
    </message>
    <message>
        <source>&amp;Because:</source>
        <translation>التعليل:</translation>
    </message>
    <message>
        <source>Conjecture or reason</source>
        <translation>تصويب أو تعليل</translation>
    </message>
    <message>
        <source>Words that no witness has are noted as your conjecture.</source>
        <translation>ما ليس في شيء من النسخ يُقيَّد تصويبًا منك.</translation>
    </message>
    <message>
        <source>Divide the place</source>
        <translation>تقسيم الموضع</translation>
    </message>
    <message>
        <source>&amp;Where:</source>
        <translation>عند:</translation>
    </message>
    <message>
        <source>A passage that this manuscript lacks</source>
        <translation>نص ليس في الأصل</translation>
    </message>
    <message>
        <source>&amp;Words to take:</source>
        <translation>عدد الكلمات المثبتة:</translation>
    </message>
    <message>
        <source>There is no such place.</source>
        <translation>لا يوجد موضع كهذا.</translation>
    </message>
    <message>
        <source>Entries written: {0}. Undo takes them all back.</source>
        <translation>الفروق المقيّدة: {0}. والتراجع يلغيها كلها.</translation>
    </message>
    <message>
        <source>Noting variants</source>
        <translation>تقييد الفروق</translation>
    </message>
    <message>
        <source>The correction is saved in {0}.</source>
        <translation>حُفظ التصحيح في {0}.</translation>
    </message>
    <message>
        <source>Undone: the correction in {0}.</source>
        <translation>تراجُع: التصحيح في {0}.</translation>
    </message>
    <message>
        <source>Correcting a witness</source>
        <translation>جارٍ تصحيح نسخة</translation>
    </message>
</context>
<context>
    <name>dialogs</name>
    <message>
        <source>The name that your decisions are signed with:</source>
        <translation>الاسم الذي تُوقَّع به قراراتك:</translation>
    </message>
    <message>
        <source>Your name</source>
        <translation>اسمك</translation>
    </message>
    <message>
        <source>Counted from the file&apos;s first page, such as 3-10, 15, 40-.</source>
        <translation>بالعد من أول صفحة في الملف، مثل ⁦3-10, 15, 40-⁩.</translation>
    </message>
    <message>
        <source>Which pages</source>
        <translation>أي الصفحات</translation>
    </message>
    <message>
        <source>all</source>
        <translation>الكل</translation>
    </message>
    <message>
        <source>&amp;Pages:</source>
        <translation>الصفحات:</translation>
    </message>
    <message>
        <source>Libraries give a manuscript&apos;s manifest under the IIIF logo. Athar downloads its pages from there.</source>
        <translation>تضع المكتبات بيان المخطوط تحت شعار IIIF، ومنه ينزّل «أثر» صفحاته.</translation>
    </message>
    <message>
        <source>Add from a IIIF link</source>
        <translation>إضافة من رابط IIIF</translation>
    </message>
    <message>
        <source>&amp;Link:</source>
        <translation>الرابط:</translation>
    </message>
    <message>
        <source>The link has to begin with https:// or http://.</source>
        <translation>يجب أن يبدأ الرابط بـ ⁦https://⁩ أو ⁦http://⁩.</translation>
    </message>
    <message>
        <source>A siglum for this text</source>
        <translation>رمز هذا المصدر</translation>
    </message>
    <message>
        <source>&amp;Siglum:</source>
        <translation>الرمز:</translation>
    </message>
    <message>
        <source>The apparatus cites this text by its siglum. You can change it in the manuscript&apos;s description.</source>
        <translation>يُشار إلى هذا المصدر في الحواشي برمزه، ولك أن تغيّره من وصف المخطوط.</translation>
    </message>
</context>
<context>
    <name>formats</name>
    <message>
        <source>Finished pages, to print or to send to a press.</source>
        <translation>صفحات جاهزة للطبع أو للإرسال إلى المطبعة.</translation>
    </message>
    <message>
        <source>A document with real notes, for a publisher&apos;s editor to work on.</source>
        <translation>مستند بحواشٍ حقيقية، يعمل عليه محرّر دار النشر.</translation>
    </message>
    <message>
        <source>Source for a press that sets critical editions with reledmac.</source>
        <translation>ملف لمطبعة تنضّد النشرات النقدية بحزمة reledmac.</translation>
    </message>
    <message>
        <source>Web site</source>
        <translation>موقع ويب</translation>
    </message>
    <message>
        <source>A folder to read and search in a browser, with no server.</source>
        <translation>مجلد يُقرأ ويُبحث فيه بالمتصفح، من غير خادم.</translation>
    </message>
    <message>
        <source>For archives: the text, linked to the images, with who decided it.</source>
        <translation>للأرشفة: النص مربوطًا بالصور، مع اسم من اعتمده.</translation>
    </message>
    <message>
        <source>Plain text</source>
        <translation>نص عادي</translation>
    </message>
    <message>
        <source>The transcription line by line, to paste anywhere.</source>
        <translation>النص المنسوخ سطرًا سطرًا، يُلصق في أي برنامج.</translation>
    </message>
    <message>
        <source>A folder of pages and images, for eScriptorium or kraken.</source>
        <translation>مجلد فيه الصفحات وصورها، لمنصة eScriptorium أو لبرنامج kraken.</translation>
    </message>
    <message>
        <source>A folder of images with their lines, to upload as a document.</source>
        <translation>مجلد فيه الصور وأسطرها، يُرفع وثيقةً واحدة.</translation>
    </message>
    <message>
        <source>A folder of pages and images with each word&apos;s box, for libraries.</source>
        <translation>مجلد صفحات وصور مع موضع كل كلمة، للمكتبات.</translation>
    </message>
    <message>
        <source>All the evidence for each line, for scripts.</source>
        <translation>أدلة كل سطر كاملةً، للمعالجة البرمجية.</translation>
    </message>
    <message>
        <source>Approved lines</source>
        <translation>الأسطر المعتمدة</translation>
    </message>
    <message>
        <source>An image and a text file for each, to train a model on.</source>
        <translation>صورة وملف نصي لكل سطر، لتدريب نموذج عليها.</translation>
    </message>
</context>
<context>
    <name>messages</name>
    <message>
        <source>A siglum</source>
        <translation>أحد الرموز</translation>
    </message>
    <message>
        <source>A witness</source>
        <translation>وصف إحدى النسخ</translation>
    </message>
    <message>
        <source>The project now reads with the new model.</source>
        <translation>يقرأ المشروع الآن بالنموذج الجديد.</translation>
    </message>
    <message>
        <source>The new model was not adopted, because the text does not seem to belong to these lines&apos; ink.</source>
        <translation>لم يؤخذ بالنموذج الجديد، إذ لا يبدو أن النص لهذه الأسطر.</translation>
    </message>
    <message>
        <source>The new model was not adopted, because it lost more than {0} points on a guard set.</source>
        <translation>لم يؤخذ بالنموذج الجديد، لأن خطأه في قراءة خطوط أخرى زاد بأكثر من {0} بالمئة.</translation>
    </message>
    <message>
        <source>The new model was not adopted, because it is not clearly better. More lines or more time may help.</source>
        <translation>لم يؤخذ بالنموذج الجديد، لأنه ليس أحسن بوضوح. وقد تفيد زيادة الأسطر أو الوقت.</translation>
    </message>
    <message>
        <source>New characters: {0}</source>
        <translation>المحارف الجديدة: {0}</translation>
    </message>
    <message>
        <source>One passage matches this line clearly better than any other.</source>
        <translation>في المصادر موضع واحد ظاهر الموافقة لهذا السطر.</translation>
    </message>
    <message>
        <source>One passage matches this line together with its neighbours.</source>
        <translation>في المصادر موضع واحد يوافق هذا السطر وما حوله.</translation>
    </message>
    <message>
        <source>Several passages match about equally well.</source>
        <translation>في المصادر عدة مواضع توافقه، ولا مرجّح بينها.</translation>
    </message>
    <message>
        <source>The wording is too common for all its passages to be compared.</source>
        <translation>العبارة أشيع من أن يُوازن بين مواضعها كلها.</translation>
    </message>
    <message>
        <source>This is a common formula, and no neighbouring line places it.</source>
        <translation>هذه صيغة شائعة، ولا سطر حولها يعيّن موضعها.</translation>
    </message>
    <message>
        <source>No passage in the library is close enough.</source>
        <translation>ليس في المكتبة موضع قريب منه.</translation>
    </message>
    <message>
        <source>The line is too short to place, and no neighbouring line places it.</source>
        <translation>السطر أقصر من أن يُعيَّن موضعه، ولا سطر حوله يعيّنه.</translation>
    </message>
    <message>
        <source>The text is too long to be one line.</source>
        <translation>النص أطول من أن يكون سطرًا واحدًا.</translation>
    </message>
    <message>
        <source>The passage that was found has been rejected.</source>
        <translation>رُفض الموضع الذي وُجد.</translation>
    </message>
    <message>
        <source>There is no library to look in.</source>
        <translation>لا مكتبة يُبحث فيها.</translation>
    </message>
    <message>
        <source>The text</source>
        <translation>النص</translation>
    </message>
    <message>
        <source>{0} is longer than the {1} characters that a line may have.</source>
        <translation>{0} يتجاوز حد السطر من المحارف، وهو {1}.</translation>
    </message>
    <message>
        <source>{0} holds the control character U+{1}; remove it and try again.</source>
        <translation>في {0} محرف التحكم U+{1}، فاحذفه وأعد المحاولة.</translation>
    </message>
    <message>
        <source>A line of {0}</source>
        <translation>سطر من {0}</translation>
    </message>
    <message>
        <source>A name in {0}</source>
        <translation>اسم في {0}</translation>
    </message>
    <message>
        <source>{0} describes {1} pages; export one ALTO file for each page.</source>
        <translation>يصف {0} عدة صفحات ({1})، فصدّر ملف ALTO لكل صفحة.</translation>
    </message>
    <message>
        <source>{0} measures in {1} but gives no page size, so its lines cannot be placed.</source>
        <translation>يقيس {0} بوحدة {1} ولا يذكر حجم الصفحة، فلا يمكن تعيين مواضع أسطره.</translation>
    </message>
    <message>
        <source>{0} is not text in UTF-8, Windows-1256, or UTF-16 with a byte-order mark.</source>
        <translation>ليس {0} نصًّا بترميز UTF-8 أو Windows-1256 أو UTF-16 مع علامة ترتيب البايتات.</translation>
    </message>
    <message>
        <source>{0} is damaged or cut short; copy or download it again.</source>
        <translation>الملف {0} تالف أو ناقص، فأعد نسخه أو تنزيله.</translation>
    </message>
    <message>
        <source>{0} is larger than the {1} MB that a IIIF manifest may be.</source>
        <translation>يتجاوز {0} حد بيان IIIF، وهو {1} ميغابايت.</translation>
    </message>
    <message>
        <source>The IIIF manifest {0} lists no pages.</source>
        <translation>ليس في بيان IIIF {0} صفحات.</translation>
    </message>
    <message>
        <source>{0} is a IIIF collection; give the manifest of one of its manuscripts.</source>
        <translation>الملف {0} مجموعة IIIF، فأعطِ بيان أحد مخطوطاتها.</translation>
    </message>
    <message>
        <source>{0} is not a IIIF manifest.</source>
        <translation>ليس {0} بيان IIIF.</translation>
    </message>
    <message>
        <source>{0} is not a IIIF manifest: it is not whole, valid JSON. Libraries give the link under a IIIF logo.</source>
        <translation>ليس {0} بيان IIIF، فما هو بملف JSON تام سليم. وتضع المكتبات الرابط تحت شعار IIIF.</translation>
    </message>
    <message>
        <source>{0} has more than the {1} pixels that a page may have.</source>
        <translation>يتجاوز {0} حد الصفحة، وهو {1} بكسل.</translation>
    </message>
    <message>
        <source>{0} is damaged, or is not a kind of image that Athar reads.</source>
        <translation>الملف {0} تالف، أو ليس من أنواع الصور التي يقرؤها «أثر».</translation>
    </message>
    <message>
        <source>line {0} has no usable outline on the page, so it is kept but cannot be read</source>
        <translation>ليس للسطر {0} حدود صالحة في الصفحة، فحُفظ ولا تمكن قراءته</translation>
    </message>
    <message>
        <source>two lines have the id {0}; the second is now {1}</source>
        <translation>لسطرين المعرّف {0}، فصار معرّف الثاني {1}</translation>
    </message>
    <message>
        <source>{0} is PAGE-XML without a Page element.</source>
        <translation>الملف {0} بصيغة PAGE-XML وليس فيه عنصر Page.</translation>
    </message>
    <message>
        <source>region {0} has text but no lines, so its text was left out</source>
        <translation>في المنطقة {0} نص بلا أسطر، فتُرك نصها</translation>
    </message>
    <message>
        <source>{0} has a damaged record of who wrote a text, at line {1}.</source>
        <translation>في {0} تلف في بيان كاتب أحد النصوص، عند السطر {1}.</translation>
    </message>
    <message>
        <source>{0} is cut short; copy or download it again.</source>
        <translation>الملف {0} ناقص، فأعد نسخه أو تنزيله.</translation>
    </message>
    <message>
        <source>The scan on {0} is damaged; copy or download the file again.</source>
        <translation>الصورة في {0} تالفة، فأعد نسخ الملف أو تنزيله.</translation>
    </message>
    <message>
        <source>{0} is encrypted; open it with its password and save a copy without.</source>
        <translation>الملف {0} مشفر، فافتحه بكلمة سره واحفظ منه نسخة بدونها.</translation>
    </message>
    <message>
        <source>{0} is damaged, or is not a PDF.</source>
        <translation>الملف {0} تالف، أو ليس ملف PDF.</translation>
    </message>
    <message>
        <source>The PDF&apos;s font has no letter for {0}; the Word export keeps them.</source>
        <translation>ليس في خط ملف PDF رسم لـ {0}، وهي باقية في تصدير Word.</translation>
    </message>
    <message>
        <source>Line {0} of {1} is not of the form sura|verse|text, as those before it are.</source>
        <translation>السطر {0} من {1} ليس على صورة سورة|آية|نص كالأسطر التي قبله.</translation>
    </message>
    <message>
        <source>{0} is damaged, protected by a password, or not a Word document.</source>
        <translation>الملف {0} تالف، أو محمي بكلمة سر، أو ليس مستند Word.</translation>
    </message>
    <message>
        <source>a PDF</source>
        <translation>ملف PDF</translation>
    </message>
    <message>
        <source>an RTF file</source>
        <translation>ملف RTF</translation>
    </message>
    <message>
        <source>{0} is larger than the {1} MB that one text may be; divide it.</source>
        <translation>يتجاوز {0} حد النص الواحد، وهو {1} ميغابايت، فقسّمه.</translation>
    </message>
    <message>
        <source>{0} has no text in it.</source>
        <translation>ليس في {0} نص.</translation>
    </message>
    <message>
        <source>{0} is {1}; save it as plain text or as .docx.</source>
        <translation>{0} {1}، فاحفظه نصًّا عاديًّا أو بصيغة ‎.docx.</translation>
    </message>
    <message>
        <source>{0} is larger than the {1} MB that an XML file may be.</source>
        <translation>يتجاوز {0} حد ملف XML، وهو {1} ميغابايت.</translation>
    </message>
    <message>
        <source>{0} is not well-formed XML: {1}.</source>
        <translation>ليس {0} ملف XML سليم البنية: {1}.</translation>
    </message>
    <message>
        <source>This line was changed by another window or command; look at it again, then decide.</source>
        <translation>غيّرت نافذة أخرى أو أمر آخر هذا السطر، فأعد النظر فيه ثم قرر.</translation>
    </message>
    <message>
        <source>Your last decision cannot be undone, because its line has a new outline since; decide it again.</source>
        <translation>لا يمكن التراجع عن قرارك الأخير، لأن حدود سطره تغيرت بعده، فقرر فيه من جديد.</translation>
    </message>
    <message>
        <source>a row of {0} refers to a row of {1} that is gone</source>
        <translation>صف في {0} يحيل إلى صف مفقود في {1}</translation>
    </message>
    <message>
        <source>a row of {0} cannot be read</source>
        <translation>تتعذر قراءة صف من {0}</translation>
    </message>
    <message>
        <source>{0} is busy saving other work; try again in a moment.</source>
        <translation>{0} مشغول بحفظ عمل آخر، فأعد المحاولة بعد قليل.</translation>
    </message>
    <message>
        <source>{0} cannot be written because the disk is full; free some space and try again.</source>
        <translation>تتعذر الكتابة في {0} لامتلاء القرص، فأفرغ بعضه وأعد المحاولة.</translation>
    </message>
    <message>
        <source>{0} is read-only; copy it to a folder that you can write to.</source>
        <translation>الموضع {0} للقراءة فقط، فانسخه إلى مجلد تستطيع الكتابة فيه.</translation>
    </message>
    <message>
        <source>{0} cannot be opened; check that it is still there and that you may use its folder.</source>
        <translation>يتعذر فتح {0}، فتحقق من وجوده ومن أن لك استعمال مجلده.</translation>
    </message>
    <message>
        <source>{0} cannot be read or written; check that its disk is connected and not full.</source>
        <translation>تتعذر قراءة {0} أو الكتابة فيه، فتحقق من أن قرصه موصول غير ممتلئ.</translation>
    </message>
    <message>
        <source>{0} is damaged; restore a backup or a saved copy.</source>
        <translation>في {0} تلف، فاستعد نسخة احتياطية أو نسخة محفوظة.</translation>
    </message>
    <message>
        <source>{0} is not an Athar {1}, or its database is damaged.</source>
        <translation>ليس {0} من ملفات «أثر» ({1})، أو قاعدة بياناته تالفة.</translation>
    </message>
    <message>
        <source>{0} is this project or a copy of it, so its unreviewed lines serve only other projects.</source>
        <translation>{0} هو هذا المشروع أو نسخة منه، فلا تنفع أسطره غير المراجَعة إلا المشاريع الأخرى.</translation>
    </message>
    <message>
        <source>{0} is this very project; choose another witness.</source>
        <translation>{0} هو هذا المشروع نفسه، فاختر نسخة أخرى.</translation>
    </message>
    <message>
        <source>{0} lines</source>
        <translation>الأسطر {0}</translation>
    </message>
    <message>
        <source>{0} names {1}; set that environment variable first.</source>
        <translation>يذكر {0} المتغير {1}، فعيّن متغير البيئة هذا أولًا.</translation>
    </message>
    <message>
        <source>{0} was made by a newer version of Athar; update Athar to open it.</source>
        <translation>أُنشئ {0} بإصدار أحدث من «أثر»، فحدّث البرنامج لفتحه.</translation>
    </message>
    <message>
        <source>{0} is damaged: its database is cut short; copy it again, or restore a backup.</source>
        <translation>في {0} تلف، فقاعدة بياناته مبتورة. انسخه من جديد أو استعد نسخة احتياطية.</translation>
    </message>
    <message>
        <source>its file is cut short</source>
        <translation>ملفها مبتور</translation>
    </message>
    <message>
        <source>{0} is not an Athar {1}.</source>
        <translation>ليس {0} من ملفات «أثر» ({1}).</translation>
    </message>
    <message>
        <source>part of its file cannot be read</source>
        <translation>تتعذر قراءة بعض ملفها</translation>
    </message>
    <message>
        <source>That line has been replaced by a newer outline; open its page again.</source>
        <translation>حلّت محل ذلك السطر حدود أحدث، فافتح صفحته من جديد.</translation>
    </message>
    <message>
        <source>Lines that found their text: {0}. Lines that found none: {1}. Passages that found no line: {2}.</source>
        <translation>الأسطر التي وُجد نصها: {0}. التي لم يوجد لها نص: {1}. المقاطع التي لم يوجد لها سطر: {2}.</translation>
    </message>
    <message>
        <source>Aligning</source>
        <translation>توزيع النص</translation>
    </message>
    <message>
        <source>No line of {0} was found in {1}. Is it a transcription of these pages?</source>
        <translation>لم يوجد أي سطر من {0} في {1}. أهو نص هذه الصفحات؟</translation>
    </message>
    <message>
        <source>A folio number may have at most {0} characters.</source>
        <translation>حد رقم الورقة من المحارف {0}.</translation>
    </message>
    <message>
        <source>The folio number</source>
        <translation>رقم الورقة</translation>
    </message>
    <message>
        <source>Restoring</source>
        <translation>الاستعادة</translation>
    </message>
    <message>
        <source>The backup is restored, but part of it is damaged; an earlier one may be whole.</source>
        <translation>استُعيدت النسخة الاحتياطية، لكن بعضها تالف، ولعل نسخة أقدم منها سليمة.</translation>
    </message>
    <message>
        <source>The text is restored, but some images were not found; import them again. Missing: {0}.</source>
        <translation>استُعيد النص، ولم توجد بعض الصور، فأعد استيرادها. المفقود: {0}.</translation>
    </message>
    <message>
        <source>{0} is damaged, and was not backed up; restore an earlier backup.</source>
        <translation>المشروع {0} تالف، فلم تُحفظ له نسخة احتياطية. استعد نسخة أقدم.</translation>
    </message>
    <message>
        <source>The backups in {0} cannot be written: {1}.</source>
        <translation>تتعذر كتابة النسخ الاحتياطية في {0}: {1}.</translation>
    </message>
    <message>
        <source>The disk that holds the backups, in {0}, is full; free some space.</source>
        <translation>امتلأ القرص الذي عليه النسخ الاحتياطية، في {0}، فأخلِ بعض مساحته.</translation>
    </message>
    <message>
        <source>The backup {0} is damaged; choose an earlier one.</source>
        <translation>النسخة الاحتياطية {0} تالفة، فاختر أقدم منها.</translation>
    </message>
    <message>
        <source>The text is restored, but the library cannot be read; add its texts again.</source>
        <translation>استُعيد النص، لكن تتعذر قراءة المكتبة، فأضف نصوصها من جديد.</translation>
    </message>
    <message>
        <source>Athar can download {0}, and knows of no model called {1}.</source>
        <translation>يستطيع «أثر» تنزيل {0}، ولا يعرف نموذجًا اسمه {1}.</translation>
    </message>
    <message>
        <source>The download of {0} has the wrong checksum ({1}…, not {2}…), and was deleted. Try again; if it stays wrong, the published file has changed.</source>
        <translation>بصمة ما نُزِّل من {0} غير صحيحة ({1}… بدل {2}…)، فحُذف. أعد المحاولة، فإن بقيت كذلك فقد تغير الملف المنشور.</translation>
    </message>
    <message>
        <source>Checking the database</source>
        <translation>فحص قاعدة البيانات</translation>
    </message>
    <message>
        <source>Checking the images</source>
        <translation>فحص الصور</translation>
    </message>
    <message>
        <source>The database of {0} is damaged: {1}.</source>
        <translation>قاعدة بيانات {0} تالفة: {1}.</translation>
    </message>
    <message>
        <source>{0} may hold work done on another computer; merge it into the project.</source>
        <translation>قد يكون في {0} عمل أُنجز على حاسوب آخر، فادمجه في المشروع.</translation>
    </message>
    <message>
        <source>The image of page {0} is damaged; import {1} again.</source>
        <translation>صورة الصفحة {0} تالفة، فأعد استيراد {1}.</translation>
    </message>
    <message>
        <source>The library in {0} is damaged: {1}.</source>
        <translation>المكتبة التي في {0} تالفة: {1}.</translation>
    </message>
    <message>
        <source>The library has no source with the number {0}.</source>
        <translation>ليس في المكتبة مصدر رقمه {0}.</translation>
    </message>
    <message>
        <source>1 line</source>
        <translation>سطر واحد</translation>
    </message>
    <message>
        <source>A book cannot have this design: {0}.</source>
        <translation>لا يصلح هذا التصميم للكتاب: {0}.</translation>
    </message>
    <message>
        <source>A path was expected, and a {0} was given.</source>
        <translation>المطلوب مسار، والمعطى {0}.</translation>
    </message>
    <message>
        <source>A region&apos;s outline must not cross itself.</source>
        <translation>لا يجوز أن تتقاطع أضلاع المنطقة.</translation>
    </message>
    <message>
        <source>A rule is for one word, as the scribe writes it.</source>
        <translation>القاعدة لكلمة واحدة كما يكتبها الناسخ.</translation>
    </message>
    <message>
        <source>A witness has changed since its reading was noted in the apparatus, in: {0}.</source>
        <translation>تغيّر نص إحدى النسخ بعد تقييد فرقها في الحواشي، في: {0}.</translation>
    </message>
    <message>
        <source>Another witness has the siglum {0}.</source>
        <translation>الرمز {0} مستعمل لنسخة أخرى.</translation>
    </message>
    <message>
        <source>At most {0} characters can be put in at once.</source>
        <translation>لا يمكن إدراج أكثر من {0} حرف دفعة واحدة.</translation>
    </message>
    <message>
        <source>Athar found too little to learn from safely, so the model stays as it is. It can learn from lines that you approve.</source>
        <translation>لم يجد «أثر» ما يكفي لتدريب مأمون، فبقي النموذج كما هو. ويمكن تدريبه على الأسطر التي تعتمدها.</translation>
    </message>
    <message>
        <source>Both copies changed the regions of lines on page {0}. The later change stands.</source>
        <translation>غيّرت أنت وزميلك مناطق بعض الأسطر في الصفحة {0}، وأُخذ بالتغيير الأحدث.</translation>
    </message>
    <message>
        <source>Changes of words that have no entry yet, so that their notes name no witness: {0}. Note them in Collation. The first are in: {1}.</source>
        <translation>تغييرات في الكلمات لم تُقيَّد بعد، فلا تذكر حواشيها أي نسخة: {0}. قيّدها في المقابلة. وأولها في: {1}.</translation>
    </message>
    <message>
        <source>Checking the layout</source>
        <translation>فحص التخطيط</translation>
    </message>
    <message>
        <source>Choose a font size from {0} to {1} points.</source>
        <translation>اختر حجمًا للخط من {0} إلى {1} نقطة.</translation>
    </message>
    <message>
        <source>Choose between your colleagues&apos; wordings of these words first.</source>
        <translation>اختر أولًا بين ألفاظ الزملاء في هذا الموضع.</translation>
    </message>
    <message>
        <source>Collating</source>
        <translation>المقابلة</translation>
    </message>
    <message>
        <source>Downloading</source>
        <translation>التنزيل</translation>
    </message>
    <message>
        <source>Downloading pages (tile {0}/{1})</source>
        <translation>تنزيل الصفحات (القطعة {0} من {1})</translation>
    </message>
    <message>
        <source>Entries taken out, since no variation is left: {0}. Any reasons are private queries now.</source>
        <translation>الحواشي المحذوفة لزوال الفرق: {0}. وما كان من تعليل صار استشكالًا خاصًا.</translation>
    </message>
    <message>
        <source>Give a letter or a short word as the siglum.</source>
        <translation>اجعل الرمز حرفًا أو كلمة قصيرة.</translation>
    </message>
    <message>
        <source>Give at least one witness, and each a siglum of its own.</source>
        <translation>أعطِ نسخة واحدة على الأقل، ولكل نسخة رمزًا يخصها.</translation>
    </message>
    <message>
        <source>In the apparatus {0} stands for {1}; give {2} another siglum.</source>
        <translation>الرمز {0} في الحواشي لـ{1}؛ اجعل لـ{2} رمزًا آخر.</translation>
    </message>
    <message>
        <source>Learning the hand</source>
        <translation>التدريب على الخط</translation>
    </message>
    <message>
        <source>Learnt in {0} steps from {1} approved lines, {2} with a parallel and {3} of its own reading.</source>
        <translation>خطوات التدريب: {0}. والأسطر التي دُرِّب عليها: المعتمدة {1}، والموجودة في المصادر {2}، وما قرأه بنفسه {3}.</translation>
    </message>
    <message>
        <source>Letters in doubt: {0}% before, {1}% after.</source>
        <translation>الحروف المشكوك فيها: {0}% قبل التدريب، و{1}% بعده.</translation>
    </message>
    <message>
        <source>Letters wrong in your approved lines: {0}% before, {1}% after.</source>
        <translation>الخطأ في حروف أسطرك المعتمدة: {0}% قبل التدريب، و{1}% بعده.</translation>
    </message>
    <message>
        <source>Line {0} does not belong to {1}.</source>
        <translation>السطر {0} ليس من {1}.</translation>
    </message>
    <message>
        <source>Line {0} has no imported text to approve.</source>
        <translation>ليس للسطر {0} نص مستورد يُعتمد.</translation>
    </message>
    <message>
        <source>Lines of the running text lie at an odd angle.</source>
        <translation>في المتن أسطر مائلة ميلًا غير معتاد.</translation>
    </message>
    <message>
        <source>Lines of the running text overlap.</source>
        <translation>في المتن أسطر متداخلة.</translation>
    </message>
    <message>
        <source>Lines of the running text reach far into the margin.</source>
        <translation>في المتن أسطر تمتد بعيدًا في الهامش.</translation>
    </message>
    <message>
        <source>Lines of {0} that are neither read nor approved are left out: {1}.</source>
        <translation>أسطر {0} التي تُركت لأنها لم تُقرأ ولم تُعتمد: {1}.</translation>
    </message>
    <message>
        <source>Lines that look like running text are not in the body.</source>
        <translation>أسطر تشبه المتن جُعلت خارجه.</translation>
    </message>
    <message>
        <source>No file or folder was given.</source>
        <translation>لم يُذكر ملف ولا مجلد.</translation>
    </message>
    <message>
        <source>No font can draw the given texts with the letters of the alphabet.</source>
        <translation>لا خط يرسم هذه النصوص بحروف الأبجدية.</translation>
    </message>
    <message>
        <source>Nothing was learnt.</source>
        <translation>لم يُفد التدريب شيئًا.</translation>
    </message>
    <message>
        <source>Nothing was undone, because another change came first.</source>
        <translation>لم يُتراجع عن شيء، لأن تغييرًا آخر سبق.</translation>
    </message>
    <message>
        <source>Noting variants</source>
        <translation>تقييد الفروق</translation>
    </message>
    <message>
        <source>Only a heading has a level, which is 1, 2 or 3.</source>
        <translation>المستوى للعنوان وحده، وهو 1 أو 2 أو 3.</translation>
    </message>
    <message>
        <source>Only the indexes of persons, places, groups and books have headings.</source>
        <translation>لا مداخل تُختار إلا في فهارس الأعلام والأماكن والجماعات والكتب.</translation>
    </message>
    <message>
        <source>Other hands, drawn by Athar</source>
        <translation>خطوط أخرى ولّدها «أثر»</translation>
    </message>
    <message>
        <source>Page {0} of {1} came in only {2} pixels wide, where the library states {3}.</source>
        <translation>وصلت الصفحة {0} من {1} بعرض {2} بكسل فقط، والمكتبة تذكر {3}.</translation>
    </message>
    <message>
        <source>Page {0} of {1} is missing: {2}</source>
        <translation>الصفحة {0} من {1} ناقصة: {2}</translation>
    </message>
    <message>
        <source>Places where your wordings of the edited text differ: {0}.</source>
        <translation>المواضع التي اختلفت فيها ألفاظكم في النص المحرَّر: {0}.</translation>
    </message>
    <message>
        <source>Prediction {0} in {1} has a gt or a pred that is not text.</source>
        <translation>في التنبؤ {0} من {1} قيمة gt أو pred ليست نصًا.</translation>
    </message>
    <message>
        <source>Prediction {0} in {1} has no field called {2}.</source>
        <translation>ليس في التنبؤ {0} من {1} حقل اسمه {2}.</translation>
    </message>
    <message>
        <source>Reading the approved lines of {0}</source>
        <translation>قراءة الأسطر المعتمدة في {0}</translation>
    </message>
    <message>
        <source>Reading the text</source>
        <translation>قراءة النص</translation>
    </message>
    <message>
        <source>Reasons made private queries, since the text now follows the base: {0}.</source>
        <translation>التعليلات التي صارت استشكالات خاصة لأن النص وافق الأصل: {0}.</translation>
    </message>
    <message>
        <source>Saving</source>
        <translation>الحفظ</translation>
    </message>
    <message>
        <source>Select words of one paragraph, and at least one that the manuscript has.</source>
        <translation>حدّد كلمات من فقرة واحدة، منها كلمة على الأقل مما في المخطوط.</translation>
    </message>
    <message>
        <source>Some of the chosen pages are no longer in use; choose again.</source>
        <translation>بعض الصفحات المختارة لم يعد مستعملًا؛ أعد الاختيار.</translation>
    </message>
    <message>
        <source>Some of these names have been changed or unmarked meanwhile. Choose them again.</source>
        <translation>تغيّر بعض هذه الأسماء أو أزيل وسمه في هذه الأثناء. اخترها من جديد.</translation>
    </message>
    <message>
        <source>Some text of {0} is in an embedded file; open it in Word and save it again.</source>
        <translation>بعض نص {0} في ملف مضمَّن؛ افتحه في Word ثم احفظه من جديد.</translation>
    </message>
    <message>
        <source>Some writing is in no line.</source>
        <translation>بعض الكتابة لا يشمله أي سطر.</translation>
    </message>
    <message>
        <source>Spelling</source>
        <translation>الإملاء</translation>
    </message>
    <message>
        <source>Taking the text of {0}</source>
        <translation>أخذ نص {0}</translation>
    </message>
    <message>
        <source>That change of layout cannot be redone, because other lines have come in since.</source>
        <translation>لا يمكن إعادة ذلك التغيير في الأسطر، لأن أسطرًا أخرى دخلت بعده.</translation>
    </message>
    <message>
        <source>That line has just changed; look at it again.</source>
        <translation>تغيّر ذلك السطر للتو؛ انظر فيه مرة أخرى.</translation>
    </message>
    <message>
        <source>That region is no longer on the page; look at the page again.</source>
        <translation>لم تعد تلك المنطقة في الصفحة؛ انظر في الصفحة من جديد.</translation>
    </message>
    <message>
        <source>That region is too small, or off the page.</source>
        <translation>تلك المنطقة صغيرة جدًا أو خارج الصفحة.</translation>
    </message>
    <message>
        <source>That step cannot be redone, because its line has changed since.</source>
        <translation>لا تمكن إعادة تلك الخطوة، لأن سطرها تغيّر بعدها.</translation>
    </message>
    <message>
        <source>That stroke neither crosses a line nor runs between two columns.</source>
        <translation>ذلك الخط لا يقطع سطرًا ولا يمر بين عمودين.</translation>
    </message>
    <message>
        <source>The checkpoint is damaged or belongs to another network; delete it to start again.</source>
        <translation>نقطة الحفظ تالفة أو لشبكة أخرى، فاحذفها لتبدأ من جديد.</translation>
    </message>
    <message>
        <source>The description&apos;s author</source>
        <translation>المؤلف في الوصف</translation>
    </message>
    <message>
        <source>The description&apos;s date</source>
        <translation>التاريخ في الوصف</translation>
    </message>
    <message>
        <source>The description&apos;s editor</source>
        <translation>المحقق في الوصف</translation>
    </message>
    <message>
        <source>The description&apos;s hands</source>
        <translation>الخطوط في الوصف</translation>
    </message>
    <message>
        <source>The description&apos;s licence</source>
        <translation>الرخصة في الوصف</translation>
    </message>
    <message>
        <source>The description&apos;s place</source>
        <translation>المكان في الوصف</translation>
    </message>
    <message>
        <source>The description&apos;s repository</source>
        <translation>الخزانة في الوصف</translation>
    </message>
    <message>
        <source>The description&apos;s scribe</source>
        <translation>الناسخ في الوصف</translation>
    </message>
    <message>
        <source>The description&apos;s shelfmark</source>
        <translation>رقم الحفظ في الوصف</translation>
    </message>
    <message>
        <source>The description&apos;s siglum</source>
        <translation>الرمز في الوصف</translation>
    </message>
    <message>
        <source>The description&apos;s title</source>
        <translation>العنوان في الوصف</translation>
    </message>
    <message>
        <source>The edited text has one change across that point. Keep the base there first.</source>
        <translation>في النص المحرَّر تغيير واحد يمتد على جانبي هذا الموضع. أبقِ ما في الأصل أولًا.</translation>
    </message>
    <message>
        <source>The edition takes a change in this manuscript only once you approve its line.</source>
        <translation>لا يدخل تصحيح الأصل في التحقيق حتى تعتمد سطره.</translation>
    </message>
    <message>
        <source>The entry cites {0}, which is not at hand, so its words cannot change.</source>
        <translation>تذكر الحاشية النسخة {0} وهي غير متاحة، فلا يمكن تغيير حدود الموضع.</translation>
    </message>
    <message>
        <source>The font has no letter for {0}.</source>
        <translation>ليس في الخط حرف لـ{0}.</translation>
    </message>
    <message>
        <source>The font {0} does not allow a document to contain it; choose another.</source>
        <translation>لا تسمح رخصة الخط {0} بتضمينه في المستند؛ اختر خطًّا آخر.</translation>
    </message>
    <message>
        <source>The font {0} does not exist.</source>
        <translation>الخط {0} غير موجود.</translation>
    </message>
    <message>
        <source>The headings have changed since the sections were chosen; choose again.</source>
        <translation>تغيّرت العناوين بعد اختيار الأقسام؛ أعد الاختيار.</translation>
    </message>
    <message>
        <source>The imprint</source>
        <translation>بيانات النشر</translation>
    </message>
    <message>
        <source>The index has no heading “{0}”.</source>
        <translation>ليس في الفهرس مدخل «{0}».</translation>
    </message>
    <message>
        <source>The latest model of {0} is gone, so it reads with the nearest earlier one.</source>
        <translation>أحدث نموذج في {0} لم يعد موجودًا، لذا تجري القراءة بأقرب نموذج سابق.</translation>
    </message>
    <message>
        <source>The library has no text called {0}.</source>
        <translation>ليس في المكتبة نص باسم {0}.</translation>
    </message>
    <message>
        <source>The manuscript has just changed here; look at the place again.</source>
        <translation>تغيّر نص المخطوط هنا للتو؛ انظر في الموضع مرة أخرى.</translation>
    </message>
    <message>
        <source>The name of a kraken model ends in .safetensors or .mlmodel, and {0} does not.</source>
        <translation>ينتهي اسم نموذج kraken باللاحقة ⁦.safetensors⁩ أو ⁦.mlmodel⁩، وليس {0} كذلك.</translation>
    </message>
    <message>
        <source>The new model was not adopted, because it reads your approved lines worse.</source>
        <translation>لم يؤخذ بالنموذج الجديد، لأنه أسوأ قراءة لأسطرك المعتمدة.</translation>
    </message>
    <message>
        <source>The page seems to have writing, but has no lines.</source>
        <translation>يبدو أن في الصفحة كتابة، ولا أسطر لها.</translation>
    </message>
    <message>
        <source>The project has no page images to learn from.</source>
        <translation>ليس في المشروع صور صفحات يُدرَّب عليها.</translation>
    </message>
    <message>
        <source>The range is too long.</source>
        <translation>النطاق أطول مما يُقبل.</translation>
    </message>
    <message>
        <source>The range “{0}” ends before it begins.</source>
        <translation>نهاية النطاق «{0}» قبل بدايته.</translation>
    </message>
    <message>
        <source>The reading</source>
        <translation>اللفظ المثبت</translation>
    </message>
    <message>
        <source>The reason</source>
        <translation>التعليل</translation>
    </message>
    <message>
        <source>The running text jumps back up or across the page.</source>
        <translation>ترتيب المتن يرجع إلى أعلى الصفحة أو إلى جانبها.</translation>
    </message>
    <message>
        <source>The selection lies outside the edited text.</source>
        <translation>التحديد خارج النص المحرَّر.</translation>
    </message>
    <message>
        <source>The text has no headings, and so no sections. Mark some headings first.</source>
        <translation>ليس في النص عناوين، فلا أقسام له. ضع وسوم العناوين أولًا.</translation>
    </message>
    <message>
        <source>The text holds the control character U+{0}; remove it and try again.</source>
        <translation>في النص محرف التحكم U+{0}؛ احذفه وأعد المحاولة.</translation>
    </message>
    <message>
        <source>The text of the Qur&apos;an is missing; install Athar again, or add a Tanzil file to the library.</source>
        <translation>نص المصحف مفقود؛ أعد تنصيب أثر، أو أضف إلى المكتبة ملفًا من مشروع تنزيل.</translation>
    </message>
    <message>
        <source>The witness has been worked on since. Undo that correction in its project.</source>
        <translation>جرى عمل في تلك النسخة بعد هذا التصحيح. تراجَع عنه في مشروعها.</translation>
    </message>
    <message>
        <source>The witness {0} has no passage in common with {1}.</source>
        <translation>لا موضع مشتركًا بين النسخة {0} و{1}.</translation>
    </message>
    <message>
        <source>The witness {0} is not at {1}.</source>
        <translation>النسخة {0} غير موجودة في {1}.</translation>
    </message>
    <message>
        <source>The words of {0} are garbled by its encoding; save it from its original as UTF-8.</source>
        <translation>كلمات {0} مشوَّهة بسبب ترميزه؛ احفظه من أصله بترميز UTF-8.</translation>
    </message>
    <message>
        <source>These pages have no transcription yet. Read or type their lines first.</source>
        <translation>لم يُنسخ نص هذه الصفحات بعد. اقرأ أسطرها أو اكتبها أولًا.</translation>
    </message>
    <message>
        <source>These witnesses could not be compared, so their folios are not shown: {0}.</source>
        <translation>تعذّرت مقابلة هذه النسخ، فلا تظهر أرقام أوراقها: {0}.</translation>
    </message>
    <message>
        <source>These witnesses could not be read, so their readings are as last noted: {0}.</source>
        <translation>تعذّرت قراءة هذه النسخ، فبقيت فروقها على آخر ما قُيّد: {0}.</translation>
    </message>
    <message>
        <source>This computer has no Arabic font called {0}; install it, or choose another.</source>
        <translation>ليس في هذا الحاسوب خط عربي اسمه {0}؛ نصّبه أو اختر غيره.</translation>
    </message>
    <message>
        <source>This computer has no GPU that torch can use; train on the CPU instead.</source>
        <translation>ليس في هذا الحاسوب معالج رسوم يستعمله torch، فدرّب على المعالج المركزي.</translation>
    </message>
    <message>
        <source>This page has no marginal lines. Draw or retype them in the Layout view first.</source>
        <translation>ليس في هذه الصفحة سطور في الهامش. ارسمها أو غيّر نوعها في عرض التخطيط أولًا.</translation>
    </message>
    <message>
        <source>Those sections have no text on those pages.</source>
        <translation>ليس لهذه الأقسام نص في هذه الصفحات.</translation>
    </message>
    <message>
        <source>Type the heading first.</source>
        <translation>اكتب المدخل أولًا.</translation>
    </message>
    <message>
        <source>Typesetting</source>
        <translation>تنضيد الكتاب</translation>
    </message>
    <message>
        <source>Unreviewed lines</source>
        <translation>الأسطر غير المراجَعة</translation>
    </message>
    <message>
        <source>Waiting {0} s for the server</source>
        <translation>انتظار الخادم {0} ث</translation>
    </message>
    <message>
        <source>Writing the web pages</source>
        <translation>كتابة صفحات الموقع</translation>
    </message>
    <message>
        <source>Your rule spells {0} as {1} and stays; the other copy has removed it.</source>
        <translation>قاعدتك تكتب {0} هكذا: {1}، وهي الباقية؛ وقد حذفها زميلك.</translation>
    </message>
    <message>
        <source>Your rule spells {0} as {1} and stays; the other copy&apos;s has {2}.</source>
        <translation>قاعدتك تكتب {0} هكذا: {1}، وهي الباقية؛ وفي قاعدة زميلك {2}.</translation>
    </message>
    <message>
        <source>a Pages file</source>
        <translation>ملف Pages</translation>
    </message>
    <message>
        <source>a file stands where a folder is needed</source>
        <translation>في موضع المجلد ملف</translation>
    </message>
    <message>
        <source>a web archive</source>
        <translation>أرشيف صفحة ويب</translation>
    </message>
    <message>
        <source>a zip file without a Word document&apos;s text</source>
        <translation>ملف مضغوط ليس فيه نص مستند Word</translation>
    </message>
    <message>
        <source>all characters wrong</source>
        <translation>الخطأ في جميع المحارف</translation>
    </message>
    <message>
        <source>an OpenDocument file</source>
        <translation>ملف OpenDocument</translation>
    </message>
    <message>
        <source>an e-book</source>
        <translation>كتاب إلكتروني</translation>
    </message>
    <message>
        <source>an old Word file, or one with a password</source>
        <translation>ملف Word قديم أو محمي بكلمة مرور</translation>
    </message>
    <message>
        <source>approved</source>
        <translation>معتمد</translation>
    </message>
    <message>
        <source>doubtful</source>
        <translation>مشكوك فيه</translation>
    </message>
    <message>
        <source>file</source>
        <translation>ملف</translation>
    </message>
    <message>
        <source>folder</source>
        <translation>مجلد</translation>
    </message>
    <message>
        <source>illegible</source>
        <translation>غير مقروء</translation>
    </message>
    <message>
        <source>it does not exist</source>
        <translation>هو غير موجود</translation>
    </message>
    <message>
        <source>it is a folder</source>
        <translation>هو مجلد</translation>
    </message>
    <message>
        <source>its disk is read-only</source>
        <translation>قرصه للقراءة فقط</translation>
    </message>
    <message>
        <source>its server asks you to try again in {0} minutes</source>
        <translation>يطلب خادمه إعادة المحاولة بعد {0} من الدقائق</translation>
    </message>
    <message>
        <source>its server takes no more requests for now; try again later</source>
        <translation>لا يقبل خادمه طلبات أخرى الآن؛ أعد المحاولة لاحقًا</translation>
    </message>
    <message>
        <source>library</source>
        <translation>مكتبة</translation>
    </message>
    <message>
        <source>line {0} stays {1}, “{2}”; the file has “{3}” as {4}</source>
        <translation>يبقى السطر {0} على حاله ({1}): «{2}»، وفي الملف «{3}» ({4})</translation>
    </message>
    <message>
        <source>permission is denied</source>
        <translation>لا إذن بذلك</translation>
    </message>
    <message>
        <source>project</source>
        <translation>مشروع</translation>
    </message>
    <message>
        <source>the disk is full</source>
        <translation>القرص ممتلئ</translation>
    </message>
    <message>
        <source>the parallel</source>
        <translation>المصدر</translation>
    </message>
    <message>
        <source>the server answered {0}</source>
        <translation>رد الخادم بـ {0}</translation>
    </message>
    <message>
        <source>this project&apos;s words</source>
        <translation>كلمات هذا المشروع</translation>
    </message>
    <message>
        <source>unreviewed</source>
        <translation>غير مراجَع</translation>
    </message>
    <message>
        <source>{0} Athar goes on without a language model.</source>
        <translation>{0} ويتابع «أثر» بلا نموذج لغوي.</translation>
    </message>
    <message>
        <source>{0} Athar goes on without parallels.</source>
        <translation>{0} ويتابع «أثر» بلا رجوع إلى المصادر.</translation>
    </message>
    <message>
        <source>{0} does not describe an image.</source>
        <translation>ليس في {0} وصف لصورة.</translation>
    </message>
    <message>
        <source>{0} has Athar&apos;s own kind of network, which kraken cannot run. Only a model that came from kraken can be saved for it.</source>
        <translation>شبكة النموذج {0} من النوع الخاص ببرنامج «أثر»، ولا يستطيع kraken تشغيلها. لا يُحفظ له إلا نموذج جاء منه.</translation>
    </message>
    <message>
        <source>{0} has layers that kraken cannot read from an .mlmodel; save it as .safetensors.</source>
        <translation>في النموذج {0} طبقات لا يقرؤها kraken من ملف ⁦.mlmodel⁩؛ احفظه بصيغة ⁦.safetensors⁩.</translation>
    </message>
    <message>
        <source>{0} has pages or images that are not part of this site. They were edited, or not written by Athar on this computer, so they are left; remove them unless you mean to publish them: {1}.</source>
        <translation>في {0} صفحات أو صور ليست من هذا الموقع. وقد تُركت لأنها عُدّلت، أو لم يكتبها «أثر» على هذا الحاسوب؛ فاحذفها إلا إن أردت نشرها: {1}.</translation>
    </message>
    <message>
        <source>{0} is XML, but not TEI. Save a document as .docx, and add PAGE or ALTO files as pages.</source>
        <translation>الملف {0} بصيغة XML، لكنه ليس TEI. احفظ المستند بصيغة docx، وأضف ملفات PAGE وALTO على أنها صفحات.</translation>
    </message>
    <message>
        <source>{0} is a PP-OCRv6 model, which Athar does not change; give kraken the original file.</source>
        <translation>النموذج {0} من نوع PP-OCRv6، و«أثر» لا يغيّره؛ أعطِ kraken الملف الأصلي.</translation>
    </message>
    <message>
        <source>{0} is a page of a site that Athar made; use its project or its TEI.</source>
        <translation>الملف {0} صفحة من موقع أنشأه «أثر»؛ استعمل مشروعه أو ملف TEI الخاص به.</translation>
    </message>
    <message>
        <source>{0} is not a text file. Save a text as plain text in UTF-8, or as .docx.</source>
        <translation>ليس {0} ملفًّا نصيًّا. احفظ النص نصًّا عاديًّا بترميز UTF-8، أو بصيغة docx.</translation>
    </message>
    <message>
        <source>{0} is not the part of the page that was asked for.</source>
        <translation>ليس {0} هو الجزء المطلوب من الصفحة.</translation>
    </message>
    <message>
        <source>{0} of the file&apos;s texts are a machine&apos;s reading, so they are not approved</source>
        <translation>في الملف {0} من النصوص قراءةٌ آلية، فلم تُعتمد</translation>
    </message>
    <message>
        <source>{0} takes its text from other files; use those instead.</source>
        <translation>يأخذ {0} نصه من ملفات أخرى؛ استعمل تلك الملفات بدلًا منه.</translation>
    </message>
    <message>
        <source>“{0}” names no page in use. Give folios or pages&apos; names, as in 3r-5v, 9r.</source>
        <translation>لا تدل «{0}» على صفحة مستعملة. اذكر أرقام الأوراق أو أسماء الصفحات، مثل: 3و-5ظ، 9و.</translation>
    </message>
    <message>
        <source>“{0}” names no section. Give their headings or numbers, as in 2, 3.1-3.4.</source>
        <translation>لا تدل «{0}» على قسم. اذكر عنوان القسم أو رقمه، مثل 2 أو 3.1.</translation>
    </message>
    <message>
        <source>Something went wrong in Athar; if it happens again, send its makers the file {0}.</source>
        <translation>حدث خلل في «أثر». إن تكرر فأرسل إلى مطوريه الملف {0}.</translation>
    </message>
    <message>
        <source>Something went wrong in Athar.</source>
        <translation>حدث خلل في «أثر».</translation>
    </message>
    <message>
        <source>Writing the sample pages</source>
        <translation>كتابة صفحات المثال</translation>
    </message>
    <message>
        <source>its server has stopped answering</source>
        <translation>توقف خادمه عن الرد</translation>
    </message>
    <message>
        <source>{0} could not be downloaded: {1}.</source>
        <translation>تعذر تنزيل {0}: {1}.</translation>
    </message>
    <message>
        <source>{0} is on a private network, which a manifest from elsewhere may not reach.</source>
        <translation>العنوان {0} في شبكة خاصة، ولا يجوز لبيان من خارجها أن يصل إليها.</translation>
    </message>
    <message>
        <source>Downloading, in kB</source>
        <translation>التنزيل، بالكيلوبايت</translation>
    </message>
    <message>
        <source>the connection failed ({0})</source>
        <translation>فشل الاتصال ({0})</translation>
    </message>
    <message>
        <source>{0} is larger than the {1} MB that Athar downloads for it.</source>
        <translation>يتجاوز {0} حد ما ينزّله «أثر» له، وهو {1} ميغابايت.</translation>
    </message>
    <message>
        <source>it is not a web address that leads anywhere</source>
        <translation>ليس عنوانًا يوصل إلى شيء</translation>
    </message>
    <message>
        <source>the server answered {0} {1}</source>
        <translation>رد الخادم بـ {0} {1}</translation>
    </message>
    <message>
        <source>{0} Written: {1}, the approved ones that have no gap and need no second look.</source>
        <translation>{0} المكتوب: {1}، وهي المعتمدة التي لا طمس فيها ولا تحتاج إلى إعادة نظر.</translation>
    </message>
    <message>
        <source>There is no format called {0}; choose one of {1}.</source>
        <translation>لا صيغة اسمها {0}، فاختر من {1}.</translation>
    </message>
    <message>
        <source>{0} is a {1}, and cannot take a {2} export.</source>
        <translation>نوع {0} هو {1}، ولا يصلح لتصدير {2}.</translation>
    </message>
    <message>
        <source>Pages that are set aside are not exported, and these have reviewed lines: {0}.</source>
        <translation>الصفحات المنحّاة لا تُصدَّر، وفي هذه أسطر مراجَعة: {0}.</translation>
    </message>
    <message>
        <source>A base model can gain channels, residual convolutions and LSTMs, and nothing else.</source>
        <translation>لا يُزاد في النموذج الأساس إلا قنوات وطبقات التفاف متبقية وطبقات LSTM.</translation>
    </message>
    <message>
        <source>Marks that no longer fit the text, or fit only a draft, are left out, in: {0}.</source>
        <translation>أُغفلت الوسوم التي لم تعد توافق النص، أو لا توافق إلا نصًّا غير معتمد، في: {0}.</translation>
    </message>
    <message>
        <source>That line is in conflict. Open it in its manuscript, and settle it there.</source>
        <translation>في ذلك السطر تعارض. افتحه في مخطوطه واحسمه هناك.</translation>
    </message>
    <message>
        <source>The manuscript lacks this text. Supplied words take only a heading, note, query or variant.</source>
        <translation>هذا النص ليس في المخطوط. لا تقبل الكلمات المزيدة إلا عنوانًا أو تعليقًا أو استفسارًا أو فرقًا.</translation>
    </message>
    <message>
        <source>The site has a copy of the font {0}. Make sure that you may publish it.</source>
        <translation>في الموقع نسخة من الخط {0}. تأكد من أن لك أن تنشره.</translation>
    </message>
    <message>
        <source>The site&apos;s images are of whole pages, so they also show lines outside these sections.</source>
        <translation>صور الموقع لصفحات كاملة، فتظهر فيها أسطر من خارج هذه الأقسام أيضًا.</translation>
    </message>
    <message>
        <source>These approved lines have an edit that is not yet approved, and the edit is left out: {0}.</source>
        <translation>في هذه الأسطر المعتمدة تعديل لم يُعتمد بعد، فأُغفل التعديل: {0}.</translation>
    </message>
    <message>
        <source>These supplied words cannot be a heading here. Type them as a paragraph first.</source>
        <translation>لا يمكن جعل هذه الكلمات المزيدة عنوانًا هنا. اكتبها فقرةً مستقلة أولًا.</translation>
    </message>
    <message>
        <source>Typing that is not yet approved is left out, in: {0}.</source>
        <translation>أُغفل ما كُتب ولم يُعتمد بعد، في: {0}.</translation>
    </message>
    <message>
        <source>letters in doubt</source>
        <translation>الحروف المشكوك فيها</translation>
    </message>
    <message>
        <source>letters wrong</source>
        <translation>الخطأ في الحروف</translation>
    </message>
    <message>
        <source>{0} ({1} lines), {2}: {3}% before, {4}% after; the change is {5} to {6} points with 95% confidence.</source>
        <translation>{0} (الأسطر: {1})، {2}: {3}% قبل التدريب، و{4}% بعده؛ والتغير من {5} إلى {6} نقطة بثقة 95%.</translation>
    </message>
    <message>
        <source>{0} has no page with the id {1}.</source>
        <translation>ليس في {0} صفحة معرّفها {1}.</translation>
    </message>
    <message>
        <source>{0} has no pages to export.</source>
        <translation>ليس في {0} صفحات تُصدَّر.</translation>
    </message>
    <message>
        <source>{0} has no registered witness; name one.</source>
        <translation>ليس في {0} نسخة مسجلة؛ حدّد نسخة.</translation>
    </message>
    <message>
        <source>{0} has no text to add; read its pages or approve some lines first.</source>
        <translation>ليس في {0} نص يُضاف؛ اقرأ صفحاته أو اعتمد بعض أسطره أولًا.</translation>
    </message>
    <message>
        <source>{0} has the siglum {1} here, where the other copy has {2}.</source>
        <translation>رمز {0} هنا {1}، وهو عند زميلك {2}.</translation>
    </message>
    <message>
        <source>{0} has to be a string.</source>
        <translation>يجب أن يكون {0} نصًا.</translation>
    </message>
    <message>
        <source>{0} is a kraken model, whose network cannot be changed.</source>
        <translation>{0} من نماذج kraken، ولا تُغيَّر شبكته.</translation>
    </message>
    <message>
        <source>{0} is larger than the {1} MB that a predictions file may be.</source>
        <translation>يتجاوز {0} الحد الأقصى لملف التنبؤات، وهو {1} ميغابايت.</translation>
    </message>
    <message>
        <source>{0} is not a TrueType or OpenType font.</source>
        <translation>ليس {0} خطًا بصيغة TrueType أو OpenType.</translation>
    </message>
    <message>
        <source>{0} is not a list of predictions, each an object with image_name, gt and pred.</source>
        <translation>ليس {0} قائمة تنبؤات، في كل منها image_name وgt وpred.</translation>
    </message>
    <message>
        <source>{0} is not a spelling of {1}. Type it in the text, as a correction.</source>
        <translation>ليست {0} وجهًا من إملاء {1}. اكتبها في النص تصحيحًا.</translation>
    </message>
    <message>
        <source>{0} is not a status; choose one of {1}.</source>
        <translation>ليس {0} حالة، فاختر من: {1}.</translation>
    </message>
    <message>
        <source>{0} is not a valid recipe: {1}.</source>
        <translation>ليس {0} وصفة تدريب صحيحة: {1}.</translation>
    </message>
    <message>
        <source>{0} is not valid JSON: {1}.</source>
        <translation>ليس {0} ملف JSON صحيحًا: {1}.</translation>
    </message>
    <message>
        <source>{0} is part of the project itself; export somewhere else.</source>
        <translation>الموضع {0} جزء من المشروع نفسه، فصدّر إلى غيره.</translation>
    </message>
    <message>
        <source>Unpacking {0}</source>
        <translation>فك ضغط {0}</translation>
    </message>
    <message>
        <source>{0} unpacks to more than Athar takes from an archive; unpack it first.</source>
        <translation>يتجاوز {0} بعد فك ضغطه ما يقبله «أثر» من ملف مضغوط، ففك ضغطه أولًا.</translation>
    </message>
    <message>
        <source>{0} is damaged, or holds paths that lead outside it.</source>
        <translation>الملف {0} تالف، أو فيه مسارات تخرج عنه.</translation>
    </message>
    <message>
        <source>The file names in {0} are not in UTF-8; unpack it first.</source>
        <translation>أسماء الملفات في {0} ليست بترميز UTF-8، ففك ضغطه أولًا.</translation>
    </message>
    <message>
        <source>{0} is damaged, or is not a zip file.</source>
        <translation>الملف {0} تالف، أو ليس ملف zip.</translation>
    </message>
    <message>
        <source>{0} is encrypted or compressed in a rare way; unpack it first.</source>
        <translation>الملف {0} مشفر أو مضغوط بطريقة نادرة، ففك ضغطه أولًا.</translation>
    </message>
    <message>
        <source>{0} does not exist.</source>
        <translation>لا وجود لـ {0}.</translation>
    </message>
    <message>
        <source>New pages: {0}. Already there: {1}. New lines: {2}. New texts: {3}. Recorded as decided: {4}. Conflicts: {5}.</source>
        <translation>صفحات جديدة: {0}. موجودة من قبل: {1}. أسطر جديدة: {2}. نصوص جديدة: {3}. ما سُجِّل مراجَعًا: {4}. المختلَف فيه: {5}.</translation>
    </message>
    <message>
        <source>Page {0}: {1}.</source>
        <translation>الصفحة {0}: {1}.</translation>
    </message>
    <message>
        <source>The image {0} for {1} was not found; put it beside that file and import it again; its lines and text are kept.</source>
        <translation>لم توجد الصورة {0} للملف {1}، فضعها بجانبه وأعد استيراده. وأسطره ونصه محفوظة.</translation>
    </message>
    <message>
        <source>Importing pages</source>
        <translation>استيراد الصفحات</translation>
    </message>
    <message>
        <source>{0} is not a page image, a PDF, PAGE-XML, ALTO, a IIIF manifest or a zip of these.</source>
        <translation>ليس {0} صورة صفحة، ولا PDF ولا PAGE-XML ولا ALTO ولا بيان IIIF، ولا ملفًّا مضغوطًا منها.</translation>
    </message>
    <message>
        <source>Looking through the files</source>
        <translation>تصفح الملفات</translation>
    </message>
    <message>
        <source>{0} was left out, because a PAGE file describes the same page.</source>
        <translation>تُرك {0} لأن ملف PAGE يصف الصفحة نفسها.</translation>
    </message>
    <message>
        <source>{0} is a IIIF manifest; add that file itself if Athar is to download its pages.</source>
        <translation>الملف {0} بيان IIIF، فأضفه هو نفسه إن أردت أن ينزّل «أثر» صفحاته.</translation>
    </message>
    <message>
        <source>There are no page images, PDF, PAGE or ALTO files in {0}.</source>
        <translation>ليس في {0} صور صفحات ولا ملفات PDF أو PAGE أو ALTO.</translation>
    </message>
    <message>
        <source>A range of pages applies within a PDF, a TIFF or a manifest; other inputs are taken whole.</source>
        <translation>مدى الصفحات يسري داخل ملف PDF أو TIFF أو البيان، وما سوى ذلك يؤخذ كاملًا.</translation>
    </message>
    <message>
        <source>Estimating the model</source>
        <translation>حساب النموذج</translation>
    </message>
    <message>
        <source>The language model {0} has no letter that the recognition model reads.</source>
        <translation>ليس في النموذج اللغوي {0} حرف مما يقرؤه نموذج القراءة.</translation>
    </message>
    <message>
        <source>No model was built, because no text could be read.</source>
        <translation>لم يُبنَ نموذج، إذ تعذرت قراءة أي نص.</translation>
    </message>
    <message>
        <source>Writing the model</source>
        <translation>كتابة النموذج</translation>
    </message>
    <message>
        <source>The model would replace the text {0}; choose another name for it.</source>
        <translation>سيحل النموذج محل النص {0}، فاختر له اسمًا آخر.</translation>
    </message>
    <message>
        <source>Line {0} has no outline to change.</source>
        <translation>ليس للسطر {0} حدود تُغيَّر.</translation>
    </message>
    <message>
        <source>That line has been replaced by a newer outline; look at the page again.</source>
        <translation>حلّت محل ذلك السطر حدود أحدث، فأعد النظر في الصفحة.</translation>
    </message>
    <message>
        <source>That would leave a line too small to read, or off the page.</source>
        <translation>هذا يجعل السطر أصغر من أن يُقرأ، أو يخرجه من الصفحة.</translation>
    </message>
    <message>
        <source>That would leave a line too small to read.</source>
        <translation>هذا يجعل السطر أصغر من أن يُقرأ.</translation>
    </message>
    <message>
        <source>Only two pieces of one line can be merged, and these lie one above the other.</source>
        <translation>لا تُضم إلا قطعتان من سطر واحد، وهاتان إحداهما فوق الأخرى.</translation>
    </message>
    <message>
        <source>One piece is marked illegible and the other is not, and a line has only one status.</source>
        <translation>إحدى القطعتين غير مقروءة والأخرى ليست كذلك، وليس للسطر إلا حالة واحدة.</translation>
    </message>
    <message>
        <source>This page has been turned meanwhile; look at it again.</source>
        <translation>دُوِّرت هذه الصفحة في أثناء ذلك، فأعد النظر فيها.</translation>
    </message>
    <message>
        <source>Held-out approved lines</source>
        <translation>أسطر الاختبار المعتمدة</translation>
    </message>
    <message>
        <source>Held out of {0}</source>
        <translation>المحجوز للاختبار من {0}</translation>
    </message>
    <message>
        <source>There are no transcribed lines in {0}.</source>
        <translation>ليس في {0} أسطر منسوخة.</translation>
    </message>
    <message>
        <source>Only the first {0} lines of {1} are used.</source>
        <translation>لا يُستعمل من أسطر {1} إلا أول {0}.</translation>
    </message>
    <message>
        <source>Texts added: {0}, with {1} words. Already there: {2}.</source>
        <translation>النصوص المضافة: {0}، وكلماتها {1}. الموجودة من قبل: {2}.</translation>
    </message>
    <message>
        <source>The library that {0} uses is no longer at {1}; choose it again.</source>
        <translation>لم تعد مكتبة {0} في {1}، فاخترها من جديد.</translation>
    </message>
    <message>
        <source>{0} is neither a library nor a project that has one.</source>
        <translation>ليس {0} مكتبة ولا مشروعًا له مكتبة.</translation>
    </message>
    <message>
        <source>There is no library in {0}.</source>
        <translation>لا مكتبة في {0}.</translation>
    </message>
    <message>
        <source>{0} has no letters that a line could be matched with.</source>
        <translation>ليس في {0} حروف يُطابَق بها سطر.</translation>
    </message>
    <message>
        <source>The selection lies outside the line&apos;s text.</source>
        <translation>التحديد خارج نص السطر.</translation>
    </message>
    <message>
        <source>This kind of mark needs your own words.</source>
        <translation>هذا النوع من الوسوم يحتاج إلى كلام منك.</translation>
    </message>
    <message>
        <source>Select the words to mark first.</source>
        <translation>حدد أولًا الكلمات التي تريد وسمها.</translation>
    </message>
    <message>
        <source>A variant needs its witness, and either words of this manuscript or the other&apos;s reading.</source>
        <translation>يحتاج الفرق إلى رمز نسخته، وإلى كلمات من هذا المخطوط أو إلى ما في النسخة الأخرى.</translation>
    </message>
    <message>
        <source>The line where the selection began has been replaced; begin it again.</source>
        <translation>استُبدل السطر الذي بدأ عنده التحديد، فابدأه من جديد.</translation>
    </message>
    <message>
        <source>A selection cannot reach into a page that is set aside.</source>
        <translation>لا يمتد التحديد إلى صفحة منحّاة.</translation>
    </message>
    <message>
        <source>Put the cursor in the running text, and choose lines that lie outside it.</source>
        <translation>ضع المؤشر في المتن، واختر أسطرًا من خارجه.</translation>
    </message>
    <message>
        <source>Give either one library or any number of texts, not both.</source>
        <translation>أعطِ مكتبة واحدة أو ما شئت من النصوص، لا كليهما.</translation>
    </message>
    <message>
        <source>The input</source>
        <translation>المُدخل</translation>
    </message>
    <message>
        <source>The other copy has its pages in another order. Yours stays.</source>
        <translation>ترتيب الصفحات عند زميلك مختلف، وقد بقي ترتيبك.</translation>
    </message>
    <message>
        <source>The other copy numbers these pages or sets them aside otherwise; yours stays: {0}.</source>
        <translation>يخالفك زميلك في ترقيم هذه الصفحات أو تنحيتها، وقد بقي ما عندك: {0}.</translation>
    </message>
    <message>
        <source>The siglum {0} stands for more than one witness: {1}.</source>
        <translation>الرمز {0} مستعمل لأكثر من نسخة: {1}.</translation>
    </message>
    <message>
        <source>The description keeps your {0}, where the other copy has {1}.</source>
        <translation>بقي في الوصف ما عندك، {0}، والذي عند زميلك {1}.</translation>
    </message>
    <message>
        <source>Entries taken in: {0}. Pages that are new or have other lines: {1}. Lines in conflict: {2}.</source>
        <translation>الإجراءات المدموجة: {0}. الصفحات الجديدة أو التي تغيرت أسطرها: {1}. الأسطر المختلَف فيها: {2}.</translation>
    </message>
    <message>
        <source>Merging</source>
        <translation>الدمج</translation>
    </message>
    <message>
        <source>Both copies changed the outlines of {0} on page {1}. The later change stands.</source>
        <translation>غيّرت أنت وزميلك حدود {0} في الصفحة {1}، وأُخذ بالتغيير الأحدث.</translation>
    </message>
    <message>
        <source>Their work and your correction or unapproved edit now stand on the same words: {0}.</source>
        <translation>اجتمع عمل زميلك وتصحيحك أو تعديلك غير المعتمد على الكلمات نفسها: {0}.</translation>
    </message>
    <message>
        <source>The other copy has unapproved edits, which are not taken in: {0}.</source>
        <translation>عند زميلك تعديلات غير معتمدة، فلم تُدمج: {0}.</translation>
    </message>
    <message>
        <source>{0} is this very project; choose your colleague&apos;s copy of it.</source>
        <translation>الموضع {0} هو هذا المشروع نفسه، فاختر نسخة زميلك منه.</translation>
    </message>
    <message>
        <source>{0} is not a copy of {1}, so the two have no lines in common.</source>
        <translation>ليس {0} نسخة من {1}، فلا أسطر مشتركة بينهما.</translation>
    </message>
    <message>
        <source>{0} is damaged; ask for another copy of it.</source>
        <translation>في {0} تلف، فاطلب نسخة أخرى منه.</translation>
    </message>
    <message>
        <source>Each copy has imported its own page {0}; theirs is now {1}.</source>
        <translation>استورد كل منكما صفحة باسم {0}، فصار اسم صفحة زميلك {1}.</translation>
    </message>
    <message>
        <source>Comparing models needs {0} approved lines that none has learnt from; approve {1} more.</source>
        <translation>تحتاج الموازنة بين النماذج إلى أسطر معتمدة لم يُدرَّب عليها أي نموذج عددها {0}، وبقي عليك {1}.</translation>
    </message>
    <message>
        <source>Comparing the models</source>
        <translation>الموازنة بين النماذج</translation>
    </message>
    <message>
        <source>There is no model called {0}; the installed models are: {1}.</source>
        <translation>لا نموذج اسمه {0}، والنماذج الموجودة: {1}.</translation>
    </message>
    <message>
        <source>The model needs a name.</source>
        <translation>يحتاج النموذج إلى اسم.</translation>
    </message>
    <message>
        <source>{0} comes with Athar, and cannot be removed.</source>
        <translation>النموذج {0} جزء من «أثر»، ولا تمكن إزالته.</translation>
    </message>
    <message>
        <source>Another model is installed as {0}, and comes with Athar; give this one another name.</source>
        <translation>الاسم {0} لنموذج آخر يأتي مع «أثر»، فسمِّ هذا باسم آخر.</translation>
    </message>
    <message>
        <source>Another model is installed as {0}; remove it, or give this one another name.</source>
        <translation>الاسم {0} لنموذج آخر، فأزله أو سمِّ هذا باسم آخر.</translation>
    </message>
    <message>
        <source>{0} was not written by Athar on this computer or has been edited since, and is left as it is; move it away or choose another place.</source>
        <translation>الملف {0} لم يكتبه «أثر» على هذا الحاسوب، أو عُدِّل بعد كتابته، فتُرك كما هو. انقله أو اختر موضعًا آخر.</translation>
    </message>
    <message>
        <source>{0} is not an ordinary file, and is left as it is; choose another name.</source>
        <translation>ليس {0} ملفًا عاديًا، فتُرك كما هو. اختر اسمًا آخر.</translation>
    </message>
    <message>
        <source>{0} belongs to another export, and is left as it is; choose another folder.</source>
        <translation>الملف {0} من تصدير آخر، فتُرك كما هو. اختر مجلدًا آخر.</translation>
    </message>
    <message>
        <source>Files that had the outputs&apos; names are now in {0}.</source>
        <translation>نُقلت الملفات التي كانت بأسماء المخرجات إلى {0}.</translation>
    </message>
    <message>
        <source>The image {0} for {1} was not found; put it beside that file.</source>
        <translation>لم توجد الصورة {0} للملف {1}، فضعها بجانبه.</translation>
    </message>
    <message>
        <source>{0} is neither PAGE-XML nor ALTO.</source>
        <translation>ليس {0} ملف PAGE-XML ولا ALTO.</translation>
    </message>
    <message>
        <source>{0} describes a page of {1}, but its image is {2} × {3} pixels, so the lines would not lie on the ink.</source>
        <translation>يصف {0} صفحة قياسها {1}، وصورته {2} × {3} بكسل، فلن تقع حدود الأسطر على الكتابة.</translation>
    </message>
    <message>
        <source>The lines of {0} may not lie on their ink, because an EXIF tag turns or mirrors the image; look at the page before you approve its text.</source>
        <translation>قد لا تقع حدود أسطر {0} على الكتابة، لأن بيانات EXIF تدير الصورة أو تعكسها. انظر في الصفحة قبل أن تعتمد نصها.</translation>
    </message>
    <message>
        <source>you have edited this page&apos;s lines, so their outlines, regions and order stay as they are</source>
        <translation>سبق أن عدّلت أسطر هذه الصفحة، فتبقى حدودها ومناطقها وترتيبها كما هي</translation>
    </message>
    <message>
        <source>line {0} has a new outline; its text is kept and needs a second look</source>
        <translation>للسطر {0} حدود جديدة، ونصه محفوظ يحتاج إلى إعادة نظر</translation>
    </message>
    <message>
        <source>line {0} is not in the file, and stays in the project</source>
        <translation>ليس السطر {0} في الملف، ويبقى في المشروع</translation>
    </message>
    <message>
        <source>line {0} stays in conflict; the file has “{1}”</source>
        <translation>يبقى السطر {0} مختلَفًا فيه، وفي الملف «{1}»</translation>
    </message>
    <message>
        <source>line {0} stays {1}, “{2}”; the file has “{3}”</source>
        <translation>يبقى السطر {0} على حاله ({1})، «{2}»، وفي الملف «{3}»</translation>
    </message>
    <message>
        <source>is evidence beside line {0}</source>
        <translation>قرينة بجانب السطر {0}</translation>
    </message>
    <message>
        <source>is left out: “{0}”</source>
        <translation>متروك: «{0}»</translation>
    </message>
    <message>
        <source>line {0} is not as you have edited the page, so its text {1}</source>
        <translation>السطر {0} يخالف تعديلك للصفحة، فنصه {1}</translation>
    </message>
    <message>
        <source>A path is empty; give the name of a file or a folder.</source>
        <translation>المسار فارغ، فاذكر اسم ملف أو مجلد.</translation>
    </message>
    <message>
        <source>{0} already exists; choose another name.</source>
        <translation>الاسم {0} موجود من قبل، فاختر غيره.</translation>
    </message>
    <message>
        <source>{0} has no page called {1}.</source>
        <translation>ليس في {0} صفحة اسمها {1}.</translation>
    </message>
    <message>
        <source>The image of page {0}</source>
        <translation>صورة الصفحة {0}</translation>
    </message>
    <message>
        <source>Saving a copy</source>
        <translation>حفظ نسخة</translation>
    </message>
    <message>
        <source>{0} cannot be written: {1}.</source>
        <translation>تتعذر كتابة {0}: {1}.</translation>
    </message>
    <message>
        <source>{0} is not an Athar project.</source>
        <translation>ليس {0} من مشاريع «أثر».</translation>
    </message>
    <message>
        <source>Page {0} has no line with the id {1}.</source>
        <translation>ليس في الصفحة {0} سطر معرّفه {1}.</translation>
    </message>
    <message>
        <source>Page {0} has no image; import its XML file again with the image beside it.</source>
        <translation>ليس للصفحة {0} صورة، فأعد استيراد ملف XML الخاص بها والصورة بجانبه.</translation>
    </message>
    <message>
        <source>The image of page {0} is missing from the project; import {1} again.</source>
        <translation>صورة الصفحة {0} مفقودة من المشروع، فأعد استيراد {1}.</translation>
    </message>
    <message>
        <source>A copy cannot be saved inside the project itself; choose another folder.</source>
        <translation>لا تُحفظ النسخة داخل المشروع نفسه، فاختر مجلدًا آخر.</translation>
    </message>
    <message>
        <source>{0} is damaged, and so is its copy; restore a backup.</source>
        <translation>في {0} تلف، وفي نسخته أيضًا، فاستعد نسخة احتياطية.</translation>
    </message>
    <message>
        <source>Reading pages</source>
        <translation>قراءة الصفحات</translation>
    </message>
    <message>
        <source>Page {0} seems to have writing, but no line of it could be read; draw its lines in the window, or use a clearer image.</source>
        <translation>يبدو أن في الصفحة {0} كتابة، لكن لم يُقرأ منها سطر. ارسم أسطرها في النافذة، أو استعمل صورة أوضح.</translation>
    </message>
    <message>
        <source>The job was cancelled; what it had finished is kept.</source>
        <translation>أُلغيت المهمة، وما أُنجز منها محفوظ.</translation>
    </message>
    <message>
        <source>The reviewer&apos;s name is empty.</source>
        <translation>اسم المراجع فارغ.</translation>
    </message>
    <message>
        <source>The reviewer&apos;s name</source>
        <translation>اسم المراجع</translation>
    </message>
    <message>
        <source>This line was decided in another window or in a colleague&apos;s copy; look at it again, then decide.</source>
        <translation>روجع هذا السطر في نافذة أخرى أو في نسخة زميل. أعد النظر فيه ثم قرر.</translation>
    </message>
    <message>
        <source>Your last decision cannot be undone: {0} has changed that line since.</source>
        <translation>لا يمكن التراجع عن قرارك الأخير، فقد غيّر {0} ذلك السطر بعده.</translation>
    </message>
    <message>
        <source>Your last change cannot be undone: {0} has changed that page since.</source>
        <translation>لا يمكن التراجع عن تغييرك الأخير، فقد غيّر {0} تلك الصفحة بعده.</translation>
    </message>
    <message>
        <source>No text was found on the pages of {0}.</source>
        <translation>لم يوجد نص في صفحات {0}.</translation>
    </message>
    <message>
        <source>The query</source>
        <translation>نص البحث</translation>
    </message>
    <message>
        <source>The replacement</source>
        <translation>النص البديل</translation>
    </message>
    <message>
        <source>Give something to search for, of at most {0} characters.</source>
        <translation>اكتب ما تبحث عنه، وحدّه من المحارف {0}.</translation>
    </message>
    <message>
        <source>Line {0} of page {1} has changed since; search again.</source>
        <translation>تغيّر السطر {0} من الصفحة {1} بعد البحث، فأعده.</translation>
    </message>
    <message>
        <source>{0} has been removed from the library; open the project again.</source>
        <translation>أزيل {0} من المكتبة، فافتح المشروع من جديد.</translation>
    </message>
    <message>
        <source>Line {0} holds your work, which would be lost. Merge it with another line, or first remove its markup, clear its text and approve that.</source>
        <translation>في السطر {0} عمل لك سيضيع. ضمّه إلى سطر آخر، أو أزل وسومه وامسح نصه واعتمد ذلك أولًا.</translation>
    </message>
    <message>
        <source>This page&apos;s lines were changed by another window or command; look at them again.</source>
        <translation>غيّرت نافذة أخرى أو أمر آخر أسطر هذه الصفحة، فأعد النظر فيها.</translation>
    </message>
    <message>
        <source>The last change of layout cannot be undone, because other lines have come in since.</source>
        <translation>لا يمكن التراجع عن آخر تغيير في الأسطر، لأن أسطرًا أخرى دخلت بعده.</translation>
    </message>
    <message>
        <source>Line {0} is in conflict; decide it before its outline is changed.</source>
        <translation>السطر {0} مختلَف فيه، فقرر فيه قبل تغيير حدوده.</translation>
    </message>
    <message>
        <source>A lesson takes more than 0 minutes and at most {0}.</source>
        <translation>مدة التدريب بالدقائق أكثر من صفر، ولا تتجاوز {0}.</translation>
    </message>
    <message>
        <source>{0} is a PP-OCRv6 model, which Athar can read with and cannot teach.</source>
        <translation>النموذج {0} من نوع PP-OCRv6، و«أثر» يقرأ به ولا يستطيع تدريبه.</translation>
    </message>
    <message>
        <source>The project&apos;s library is empty; add an edition of this work to it first.</source>
        <translation>مكتبة المشروع فارغة، فأضف إليها طبعة من هذا الكتاب أولًا.</translation>
    </message>
    <message>
        <source>Teaching needs torch: run pip install &quot;.[train]&quot; in Athar&apos;s folder.</source>
        <translation>يحتاج التدريب إلى torch: نفّذ ⁦pip install &quot;.[train]&quot;⁩ في مجلد «أثر».</translation>
    </message>
    <message>
        <source>Gathering the lines</source>
        <translation>جمع الأسطر</translation>
    </message>
    <message>
        <source>The project&apos;s model was changed during the lesson, and is left as it now is.</source>
        <translation>تغيّر نموذج المشروع في أثناء التدريب، فتُرك على حاله الآن.</translation>
    </message>
    <message>
        <source>The project&apos;s model has had no lesson to go back on.</source>
        <translation>لم يُدرَّب نموذج المشروع، فلا تدريب يُرجع عنه.</translation>
    </message>
    <message>
        <source>, perhaps for want of memory</source>
        <translation>، ولعل السبب نقص الذاكرة</translation>
    </message>
    <message>
        <source>Teaching stopped unexpectedly{0}. The project is as it was.</source>
        <translation>توقف التدريب فجأة{0}. والمشروع كما كان.</translation>
    </message>
    <message>
        <source>Downloading the manifest</source>
        <translation>تنزيل البيان</translation>
    </message>
    <message>
        <source>page {0} of {1}</source>
        <translation>الصفحة {0} من {1}</translation>
    </message>
    <message>
        <source>{0} has more than the {1} pages that a volume may have.</source>
        <translation>يتجاوز {0} حد المجلد من الصفحات، وهو {1}.</translation>
    </message>
    <message>
        <source>{0} has only {1} pages, so it has no pages {2}.</source>
        <translation>عدد صفحات {0} هو {1} فقط، فليس فيه الصفحات {2}.</translation>
    </message>
    <message>
        <source>{0}: {1} approved, {2} doubtful, {3} illegible, {4} unreviewed.</source>
        <translation>{0}: المعتمد {1}، والمشكوك فيه {2}، وغير المقروء {3}، وغير المراجَع {4}.</translation>
    </message>
    <message>
        <source>“{0}” is not a range of pages; write it like 3-10, 15, 40-.</source>
        <translation>ليس «{0}» مدى صفحات، فاكتبه هكذا: ⁦3-10, 15, 40-⁩.</translation>
    </message>
    <message>
        <source>it has no image.</source>
        <translation>لا صورة لها.</translation>
    </message>
    <message>
        <source>Reading texts</source>
        <translation>قراءة النصوص</translation>
    </message>
    <message>
        <source>There are no texts in {0}.</source>
        <translation>لا نصوص في {0}.</translation>
    </message>
    <message>
        <source>{0} cannot be used: {1}.</source>
        <translation>يتعذر استعمال {0}: {1}.</translation>
    </message>
    <message>
        <source>A file</source>
        <translation>ملف</translation>
    </message>
    <message>
        <source>it is a segmentation model, which finds lines and does not read them. Choose a recognition model</source>
        <translation>هو نموذج تقطيع يكشف الأسطر ولا يقرؤها. اختر نموذج قراءة</translation>
    </message>
    <message>
        <source>some of its weights are not numbers</source>
        <translation>بعض أوزانه ليست أعدادًا</translation>
    </message>
    <message>
        <source>it is a PP-OCRv6 model, which needs kraken once, to be converted. Run pip install &quot;.[kraken]&quot; in Athar&apos;s folder, and add the model again</source>
        <translation>هو نموذج PP-OCRv6، ويحتاج إلى kraken مرة واحدة لتحويله. نفّذ ⁦pip install &quot;.[kraken]&quot;⁩ في مجلد «أثر»، ثم أضف النموذج من جديد</translation>
    </message>
    <message>
        <source>it is larger than the {0} MB that a model may have</source>
        <translation>يتجاوز حد النموذج، وهو {0} ميغابايت</translation>
    </message>
    <message>
        <source>{0} is not a model of Athar&apos;s or kraken&apos;s, or is cut short; copy or download it again.</source>
        <translation>ليس {0} من نماذج «أثر» ولا kraken، أو هو ناقص، فأعد نسخه أو تنزيله.</translation>
    </message>
    <message>
        <source>its kind of network, {0}, is one that Athar does not know</source>
        <translation>نوع شبكته، {0}، لا يعرفه «أثر»</translation>
    </message>
    <message>
        <source>The model&apos;s graph does more than arithmetic on its own weights, and is not run.</source>
        <translation>يتعدى مخطط النموذج الحساب على أوزانه، فلا يُشغَّل.</translation>
    </message>
    <message>
        <source>its layer {0} is of a kind that Athar does not know</source>
        <translation>طبقته {0} من نوع لا يعرفه «أثر»</translation>
    </message>
    <message>
        <source>the brackets in its description do not match</source>
        <translation>الأقواس في وصفه غير متطابقة</translation>
    </message>
    <message>
        <source>its parallel layers differ in height</source>
        <translation>طبقاته المتوازية مختلفة الارتفاع</translation>
    </message>
    <message>
        <source>its network is not described in VGSL</source>
        <translation>شبكته غير موصوفة بلغة VGSL</translation>
    </message>
    <message>
        <source>it does not take lines of one height and any length</source>
        <translation>لا يقبل أسطرًا ثابتة الارتفاع حرة الطول</translation>
    </message>
    <message>
        <source>it has more than {0} layers</source>
        <translation>عدد طبقاته يتجاوز {0}</translation>
    </message>
    <message>
        <source>it does not end in one row of labels</source>
        <translation>لا ينتهي بصف واحد من الرموز</translation>
    </message>
    <message>
        <source>its layer {0} does not fit the layer before it</source>
        <translation>طبقته {0} لا تلائم الطبقة التي قبلها</translation>
    </message>
    <message>
        <source>An alphabet of this size allows an order of at most {0}.</source>
        <translation>أبجدية بهذا الحجم لا تتيح رتبة فوق {0}.</translation>
    </message>
    <message>
        <source>The texts have no letter that the recognition model reads.</source>
        <translation>ليس في النصوص حرف مما يقرؤه نموذج القراءة.</translation>
    </message>
    <message>
        <source>The language model {0} does not exist.</source>
        <translation>لا وجود للنموذج اللغوي {0}.</translation>
    </message>
    <message>
        <source>The language model {0} is empty.</source>
        <translation>النموذج اللغوي {0} فارغ.</translation>
    </message>
    <message>
        <source>{0} is not a character model: each token must be one letter, or {1}.</source>
        <translation>ليس {0} نموذج حروف: يجب أن تكون كل وحدة فيه حرفًا واحدًا، أو {1}.</translation>
    </message>
    <message>
        <source>{0} is damaged, or is not an ARPA or kenlm language model.</source>
        <translation>الملف {0} تالف، أو ليس نموذجًا لغويًّا بصيغة ARPA أو kenlm.</translation>
    </message>
    <message>
        <source>{0} has order {1}, but kenlm was built for orders up to {2}; build the model with --order {3}, or replace ufal.kenlm by kenlm compiled with MAX_ORDER={4}.</source>
        <translation>رتبة {0} هي {1}، وkenlm مبني لرتب أقصاها {2}. فابنِ النموذج بالخيار ‎--order {3}، أو ضع مكان ufal.kenlm نسخة من kenlm مبنية بـ MAX_ORDER={4}.</translation>
    </message>
    <message>
        <source>{0} is missing, or is not one of Athar&apos;s line-finding models.</source>
        <translation>الملف {0} مفقود، أو ليس من نماذج «أثر» لكشف الأسطر.</translation>
    </message>
    <message>
        <source>The model file {0} does not exist.</source>
        <translation>لا وجود لملف النموذج {0}.</translation>
    </message>
    <message>
        <source>{0} is damaged: its contents do not match its checksum.</source>
        <translation>الملف {0} تالف: محتواه لا يطابق بصمته.</translation>
    </message>
    <message>
        <source>{0} is not an Athar model, or is only part of one.</source>
        <translation>ليس {0} من نماذج «أثر»، أو هو جزء من نموذج.</translation>
    </message>
    <message>
        <source>{0} was made by a newer version of Athar; update Athar to use it.</source>
        <translation>أُنشئ {0} بإصدار أحدث من «أثر»، فحدّث البرنامج لاستعماله.</translation>
    </message>
    <message>
        <source>The weights of the model {0} do not fit its network.</source>
        <translation>أوزان النموذج {0} لا تلائم شبكته.</translation>
    </message>
    <message>
        <source>{0} is a PP-OCRv6 model, which Athar can read with and cannot train.</source>
        <translation>النموذج {0} من نوع PP-OCRv6، و«أثر» يقرأ به ولا يستطيع تدريبه.</translation>
    </message>
</context>
<context>
    <name>names</name>
    <message>
        <source>running text</source>
        <translation>المتن</translation>
    </message>
    <message>
        <source>margin</source>
        <translation>الهامش</translation>
    </message>
    <message>
        <source>header</source>
        <translation>رأس الصفحة</translation>
    </message>
    <message>
        <source>footnotes</source>
        <translation>الحواشي</translation>
    </message>
    <message>
        <source>catchword</source>
        <translation>التعقيبة</translation>
    </message>
    <message>
        <source>other</source>
        <translation>غير ذلك</translation>
    </message>
    <message>
        <source>ink</source>
        <translation>الرسم</translation>
    </message>
    <message>
        <source>language</source>
        <translation>اللغة</translation>
    </message>
    <message>
        <source>parallel</source>
        <translation>المصدر</translation>
    </message>
    <message>
        <source>imported</source>
        <translation>مستورد</translation>
    </message>
    <message>
        <source>line {0}</source>
        <translation>السطر {0}</translation>
    </message>
    <message>
        <source>{0} line {1}</source>
        <translation>{0} السطر {1}</translation>
    </message>
    <message>
        <source>Footnotes, as at Arabic presses</source>
        <translation>حواشٍ مرقّمة على طريقة المطابع العربية</translation>
    </message>
    <message>
        <source>Critical, with numbered lines</source>
        <translation>نشرة نقدية بأسطر مرقّمة</translation>
    </message>
</context>
</TS>
